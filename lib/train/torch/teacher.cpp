#include "lib/train/torch/teacher.hpp"

#include <ranges>

#include "lib/recognise/describe/dlib_resnet.hpp"
#include "lib/train/torch/chips.hpp"

namespace unshimmer::train {

Teacher::Teacher(const LossNetworks::OnnxRecogniser& model, const Hardware& hardware)
    : runner_(model.program, hardware),
      feeding_(model.feeding),
      outputs_{model.program.output},
      on_host_(hardware.device.is_cpu()) {
    constexpr int least_side = 4, most_maps = 2;
    std::vector<std::string> names = outputs_;
    for (const OnnxProgram::Node& node : model.program.nodes) {
        if (node.operation == "Add") names.push_back(node.output);
    }
    const std::vector<at::Tensor> values =
        runner_.values(at::zeros({2, 3, feeding_.side, feeding_.side}, hardware.device), names);
    length_ = static_cast<int>(values[0].numel() / 2);
    std::map<std::int64_t, std::size_t> last_by_side;
    for (std::size_t i = 1; i < values.size(); ++i) {
        if (values[i].dim() == 4 && values[i].size(2) >= least_side) last_by_side[values[i].size(2)] = i;
    }
    for (const auto& [side, i] : last_by_side | std::views::take(most_maps)) {
        outputs_.push_back(names[i]);
        widths_.push_back(static_cast<int>(values[i].size(1)));
    }
}

Teacher::Lesson Teacher::operator()(const at::Tensor& faces) const {
    const at::NoGradGuard no_gradients;
    const at::Tensor chips = chips_of(faces, feeding_).contiguous(at::MemoryFormat::ChannelsLast);
    std::vector<std::vector<at::Tensor>> parts(outputs_.size());
    for (const at::Tensor& few : chips.split(on_host_ ? 4 : chips.size(0))) {  // whose maps fit a processor's cache
        const std::vector<at::Tensor> values = runner_.values(few, outputs_);
        parts[0].push_back(values[0].reshape({few.size(0), -1}));
        for (std::size_t i = 1; i < values.size(); ++i) parts[i].push_back(values[i]);
    }
    const at::Tensor descriptors = at::cat(parts[0]).to(at::kFloat);
    Lesson lesson{descriptors * (descriptors.square().sum(1, true) + 1e-12).rsqrt()};
    for (const std::vector<at::Tensor>& part : std::span(parts).subspan(1)) {
        const at::Tensor map = at::cat(part).to(at::kFloat), centred = map - map.mean({0, 2, 3}, true);
        lesson.maps.push_back(centred * (centred.square().mean() + 1e-12).rsqrt());
    }
    return lesson;
}

at::Tensor Teacher::seen_from(const at::Tensor& map, const Cells& cells) const {
    const auto scaling = [](double factor, double shift) { return cv::Matx23d(factor, 0, shift, 0, factor, shift); };
    const double middle_px = cells.first_px + cells.stride_px * (cells.count - 1) / 2, chip_px = recognise::dlib_side;
    const cv::Matx23d to_chip = scaling(cells.stride_px * cells.count / chip_px, (2 * middle_px + 1) / chip_px - 1);
    // Under the usual padding, a map's first cell is centred on the chip's first pixel.
    const cv::Matx23d to_map = scaling(1, 1.0 / map.size(2) - 1.0 / feeding_.side);
    const cv::Matx23d across = between_templates(recognise::dlib_feeding.layout, feeding_.layout);
    return resampled(map, imaging::compose(to_map, imaging::compose(across, to_chip)), cells.count);
}

}  // namespace unshimmer::train
