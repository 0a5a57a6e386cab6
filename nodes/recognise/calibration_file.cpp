#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "nodes/files/file.hpp"
#include "nodes/network/catalogue.hpp"
#include "nodes/recognise/calibration.hpp"

namespace unshimmer::recognise {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recogniser, name, fingerprint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cell, worse, better, impostor_pairs, genuine_pairs, genuine_matched, thresholds)

namespace {

constexpr int version = 1;

std::string one_line(const nlohmann::json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void check(const Calibration& calibration) {
    if (calibration.blur_limits.empty() || !std::ranges::is_sorted(calibration.blur_limits)) {
        throw std::runtime_error("its blur limits do not rise");
    }
    for (const Cell& cell : calibration.cells) {
        if (cell.thresholds.empty() || !std::ranges::is_sorted(cell.thresholds)) {
            throw std::runtime_error("a cell's thresholds do not rise");
        }
    }
}

}  // namespace

// Laid out by hand, a cell to a line, so that people can read and compare the files.
std::string to_json(const Calibration& calibration) {
    std::vector<std::string> cells;
    cells.reserve(calibration.cells.size());
    for (const Cell& cell : calibration.cells) {
        cells.push_back(fmt::format(R"(    {{"worse": {}, "better": {}, "impostor_pairs": {}, "genuine_pairs": {}, )"
                                    R"("genuine_matched": {:.3f}, "thresholds": [{:.5f}]}})",
                                    cell.worse, cell.better, cell.impostor_pairs, cell.genuine_pairs,
                                    cell.genuine_matched, fmt::join(cell.thresholds, ", ")));
    }
    return fmt::format(R"({{
  "version": {},
  "recogniser": {},
  "method": {},
  "blur_limits": [{}],
  "cells": [
{}
  ]
}}
)",
                       version, one_line(calibration.recogniser), one_line(calibration.method),
                       fmt::join(calibration.blur_limits, ", "), fmt::join(cells, ",\n"));
}

Calibration read_calibration(const std::filesystem::path& path) {
    const std::string text = files::read_text(path, 1 << 24);
    try {
        const auto json = nlohmann::json::parse(text, nullptr, true, /*ignore_comments=*/true);
        if (json.at("version") != version) {
            throw std::runtime_error(fmt::format("this release reads version {} only", version));
        }
        for (const nlohmann::json& cell : json.at("cells")) {
            for (const char* key : {"worse", "better", "impostor_pairs", "genuine_pairs"}) {
                if (!cell.at(key).is_number_unsigned()) throw std::runtime_error(fmt::format("`{}` is no count", key));
            }
        }
        Calibration calibration{json.at("recogniser"), json.at("method"), json.at("blur_limits"), json.at("cells")};
        check(calibration);
        return calibration;
    } catch (const std::exception& error) {
        throw std::runtime_error(fmt::format("{}: is not a usable calibration ({}); `evaluate --calibrate` makes one",
                                             path.string(), error.what()));
    }
}

std::optional<Calibration> shipped_calibration(const Recogniser& recogniser, const std::string& method) {
    const auto file = network::shipped_models_folder() / "calibrations" / ("dlib-" + method + ".json");
    if (!std::filesystem::exists(file)) return std::nullopt;
    Calibration calibration = read_calibration(file);
    if (calibration.recogniser.fingerprint != recogniser.fingerprint) return std::nullopt;
    return calibration;
}

}  // namespace unshimmer::recognise
