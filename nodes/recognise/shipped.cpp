#include "nodes/recognise/shipped.hpp"

#include "nodes/network/catalogue.hpp"
#include "nodes/network/weights.hpp"

namespace unshimmer::recognise {

namespace {

bool is_shipped(const Recogniser& recogniser) { return recogniser.fingerprint == shipped_recogniser().fingerprint; }

}  // namespace

Recogniser shipped_recogniser() { return {"dlib", UNSHIMMER_DLIB_SHA256}; }

Metric metric_for(const Recogniser& recogniser) {
    if (!is_shipped(recogniser)) return {};
    const auto weights = network::read_safetensors(network::shipped_models_folder() / "dlib-metric.safetensors");
    return {weights.at("weight").row().reshape(1, weights.side("weight", 0)), weights.at("bias").row()};
}

std::optional<Calibration> shipped_calibration(const Recogniser& recogniser, const std::string& method) {
    if (!is_shipped(recogniser)) return std::nullopt;
    for (const auto& file : std::filesystem::directory_iterator(network::shipped_models_folder() / "calibrations")) {
        if (file.path().filename() == "dlib-" + method + ".json") return read_calibration(file.path());
    }
    return std::nullopt;
}

}  // namespace unshimmer::recognise
