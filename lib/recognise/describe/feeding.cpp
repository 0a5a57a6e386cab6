#include "lib/recognise/describe/feeding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <stdexcept>

namespace unshimmer::recognise {

imaging::Template template_named(std::string_view name) {
    if (name == "arcface") return imaging::Template::arcface;
    return name == "dlib" ? imaging::Template::dlib : imaging::Template::ffhq;
}

int input_side(const network::OnnxModel& model, int open_side) {
    const auto shape = model.inputs().size() == 1 ? model.inputs()[0].fitted({1, 3, -1, -1}, open_side) : std::nullopt;
    const auto is_vector = [](const network::Shape& output) {
        return std::ranges::count_if(output, [](int side) { return side > 1; }) <= 1;
    };
    if (shape && (*shape)[2] == (*shape)[3] && is_vector(model.outputs().at(0).shape)) return (*shape)[2];
    throw std::runtime_error(
        fmt::format("{}: {}; a recogniser takes one square picture (1 x 3 x N x N) and gives one vector",
                    model.source(), model.signature()));
}

network::Tensor batch_of(std::span<const cv::Mat> chips, const Feeding& feeding) {
    network::Tensor batch({static_cast<int>(chips.size()), 3, feeding.side, feeding.side});
    for (int i = 0; const cv::Mat& chip : chips) {
        std::array<cv::Mat, 3> planes;
        cv::split(chip, planes.data());
        for (int c = 0; c < 3; ++c) {
            planes[feeding.bgr ? 2 - c : c].convertTo(batch.plane(i, c), CV_32F, 255 * feeding.scale,
                                                      -feeding.mean * feeding.scale);
        }
        ++i;
    }
    return batch;
}

}  // namespace unshimmer::recognise
