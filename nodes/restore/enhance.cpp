#include <optional>

#include "kit/networks.hpp"
#include "lib/restore/onnx_restorer.hpp"
#include "restoring.hpp"

namespace unshimmer::restore {
namespace {

constexpr OnnxRestorer::Settings usual;

/// Restores each crop with a user's ONNX model. Nothing is known of that model, so its result counts as generated.
struct Enhance {
    static constexpr auto name = "enhance";
    static constexpr auto help = "Restores each crop with any ONNX face restorer, such as GFPGAN or CodeFormer.";

    Param<std::string> model{"model", required, "a name from `unshimmer model list`, or an ONNX file"};
    Param<int> size{"size", usual.size_px, {16, 2048}, "the input's side, if the model leaves it open", "px"};
    Param<double> mean{
        "mean", usual.mean, {-255, 255}, "the model sees (level - mean) / scale, for levels of 0 to 255"};
    Param<double> scale{"scale", usual.scale, {1e-3, 255}, "see `mean`"};
    Param<bool> bgr{"bgr", usual.bgr, "the model takes and gives blue first"};
    Param<double> fidelity{
        "fidelity", usual.fidelity, {0, 1}, "the second input, if the model has one, as CodeFormer does"};
    Restoring restoring;
    EachFace faces{needs("crop"), adds("generated", "spread", "branches")};

    std::optional<OnnxRestorer> restorer;

    void setup(Call& call) {
        const network::Backend backend = network::backend_for(call, restoring.precision());
        restorer.emplace(network::find_model(model), OnnxRestorer::Settings{size, mean, scale, bgr, fidelity}, backend);
        network::note_model(call, model, backend, restorer->backend());
    }

    Face process(const Face& face, Call& call) const {
        const auto tracing = network::trace_passes(call);
        return restoring.apply(face, restorer->size(),
                               [&](const cv::Mat& degraded) { return estimate_of(restorer->restore(degraded)); });
    }
};

}  // namespace

UNSHIMMER_NODE(Enhance)

}  // namespace unshimmer::restore
