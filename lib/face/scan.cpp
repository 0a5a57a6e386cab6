#include "lib/face/scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "lib/face/tiles.hpp"
#include "lib/network/models/detector.hpp"
#include "lib/network/store/catalogue.hpp"

namespace unshimmer::face {

using namespace network;

namespace {

constexpr float least_cell_score = 0.2F;

/// What one cell says, in strides: the box's centre, the log of its width and height, and the landmarks.
using CellValues = std::array<float, 14>;

void add_cell(std::vector<Detection>& cells, float score, const CellValues& values, int index, int columns,
              int stride) {
    const cv::Point2f corner = cv::Point(index % columns, index / columns);
    const auto point = [&](std::size_t i) { return (corner + cv::Point2f(values[i], values[i + 1])) * stride; };
    const cv::Point2f half = cv::Point2f(std::exp(values[2]), std::exp(values[3])) * stride / 2;
    const Detection cell{
        {point(0) - half, point(0) + half}, {point(4), point(6), point(8), point(10), point(12)}, score};
    if (cv::checkRange(coordinates_of(cell))) cells.push_back(cell);
}

Scan our_scan(const std::filesystem::path& path, Backend backend) {
    const auto fed = backend.on_gpu() ? to_tensor : to_channels_last;
    return [fed, network = detector_network(read_safetensors(path), backend)](const cv::Mat& picture) {
        const float least_logit = std::log(least_cell_score / (1 - least_cell_score));
        std::vector<Detection> cells;
        for (const Tensor& map : network.run({fed(picture, 2 / 255.0, -1)})) {
            const int columns = map.shape()[3], count = map.shape()[2] * columns;
            const std::span<const float> planes = map.values();
            for (int index = 0; index < count; ++index) {
                if (planes[index] < least_logit) continue;
                CellValues values;
                for (std::size_t i = 0; i < values.size(); ++i) values[i] = planes[(i + 1) * count + index];
                add_cell(cells, 1 / (1 + std::exp(-planes[index])), values, index, columns, picture.cols / columns);
            }
        }
        return cells;
    };
}

/// YuNet's outputs for one stride, as places in the file's list of outputs.
struct YunetLevel {
    int stride;
    std::size_t cls, obj, bbox, kps;
};

[[noreturn]] void refuse(const OnnxModel& model) {
    throw std::runtime_error(
        fmt::format("{}: {}; a YuNet-style detector takes 1 x 3 x H x W of any size, and gives cls_S, obj_S, bbox_S "
                    "and kps_S, with 1, 1, 4 and 10 values a cell, for S of 8, 16 and 32",
                    model.source(), model.signature()));
}

std::vector<YunetLevel> yunet_levels(const OnnxModel& model) {
    std::vector<YunetLevel> levels;
    for (const int stride : {8, 16, 32}) {
        const auto place = [&](std::string_view kind) -> std::size_t {
            const auto found =
                std::ranges::find(model.outputs(), fmt::format("{}_{}", kind, stride), &OnnxModel::Port::name);
            if (found == model.outputs().end()) refuse(model);
            return found - model.outputs().begin();
        };
        levels.push_back({stride, place("cls"), place("obj"), place("bbox"), place("kps")});
    }
    return levels;
}

Scan yunet_scan(const std::filesystem::path& path, Backend backend) {
    const OnnxModel model(path);
    const std::vector<YunetLevel> levels = yunet_levels(model);
    const Network network(model, {test_pattern({1, 3, small_tile.height, small_tile.width}, 128, 128)}, backend);
    const Scan scan = [=](const cv::Mat& picture) {
        cv::Mat bgr;
        cv::cvtColor(picture, bgr, cv::COLOR_RGB2BGR);
        const std::vector<Tensor> outputs = network.run({to_tensor(bgr, 1, 0)});
        std::vector<Detection> cells;
        for (const YunetLevel& level : levels) {
            const int columns = picture.cols / level.stride, count = picture.rows / level.stride * columns;
            const auto output = [&](std::size_t place, int values_per_cell) {
                if (std::ssize(outputs[place].values()) != count * values_per_cell) refuse(model);
                return outputs[place].values();
            };
            const auto cls = output(level.cls, 1), obj = output(level.obj, 1);
            const auto bbox = output(level.bbox, 4), kps = output(level.kps, 10);
            for (int index = 0; index < count; ++index) {
                const float score = std::sqrt(std::clamp(cls[index], 0.0F, 1.0F) * std::clamp(obj[index], 0.0F, 1.0F));
                if (score < least_cell_score) continue;
                CellValues values;
                std::ranges::copy(kps.subspan(index * 10, 10),
                                  std::ranges::copy(bbox.subspan(index * 4, 4), values.begin()).out);
                add_cell(cells, score, values, index, columns, level.stride);
            }
        }
        return cells;
    };
    scan(cv::Mat::zeros(small_tile, CV_8UC3));  // to refuse outputs of the wrong size now
    return scan;
}

}  // namespace

Scan load_scan(const std::string& model, Backend backend) {
    const std::filesystem::path path = find_model(model);
    return is_onnx(path) ? yunet_scan(path, backend) : our_scan(path, backend);
}

}  // namespace unshimmer::face
