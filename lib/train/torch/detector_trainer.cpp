#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "lib/network/models/untrained.hpp"
#include "lib/train/detector_targets.hpp"
#include "lib/train/torch/interpreter.hpp"
#include "lib/train/torch/losses.hpp"
#include "lib/train/torch/torch_trainer.hpp"

namespace unshimmer::train {

namespace {

using network::DetectorLayout;

network::Graph smallest_graph(const DetectorLayout& layout) {
    return detector_graph(layout, {1, 3, layout.largest_stride(), layout.largest_stride()});
}

class DetectorTrainer : public TorchTrainer {
public:
    DetectorTrainer(const Basics& basics, const DetectorLayout& layout, const network::Weights& first)
        : TorchTrainer(basics, smallest_graph(layout), first),
          layout_(layout),
          network_([layout](const network::Shape& shape) { return detector_graph(layout, shape); }, hardware_) {}

private:
    at::Tensor scenes_of(const Batch& batch) const {
        const cv::Size size = batch.at(0).given.size();
        if (size.width % layout_.largest_stride() == 0 && size.height % layout_.largest_stride() == 0) {
            return pictures(batch, &Sample::given, hardware_);
        }
        throw std::runtime_error(fmt::format("a scene is {} x {} px, and its sides must be multiples of {}", size.width,
                                             size.height, layout_.largest_stride()));
    }

    Tensors losses_of(const std::vector<at::Tensor>& maps, const Batch& batch) const {
        std::int64_t cells = 0;
        for (const at::Tensor& map : maps) cells += map.size(2) * map.size(3);
        const cv::Mat& first = batch.at(0).wanted;
        if (first.rows != cells || first.cols != target::columns || first.type() != CV_32FC1) {
            throw std::runtime_error(fmt::format("`targets` is {} x {}, and {} x {} floats were expected", first.rows,
                                                 first.cols, cells, target::columns));
        }
        const DetectorLosses losses = detector_losses(maps, stacked(batch, &Sample::wanted, hardware_).squeeze(3));
        return {{"score", losses.score}, {"box", losses.box}, {"landmarks", losses.landmarks}};
    }

    void learn(const Batch& batch, const Step& step) override {
        descend(losses_of(network_(current_, {scenes_of(batch)}), batch), step);
    }

    /// The scenes side by side, with the box of every cell that is more for a face than against.
    cv::Mat sheet_for(const at::Tensor& scenes, const std::vector<at::Tensor>& maps) const {
        cv::Mat sheet = sheet_of({scenes});
        for (int level = 0; level < std::ssize(maps); ++level) {
            const at::Tensor map = maps[level].to(at::kCPU, at::kFloat);
            const auto cells = map.accessor<float, 4>();
            const at::Tensor likely = (map.select(1, 0) > 0).nonzero();
            const auto places = likely.accessor<std::int64_t, 2>();
            const auto stride = static_cast<float>(layout_.stride(level));
            for (std::int64_t i = 0; i < places.size(0); ++i) {
                const std::int64_t scene = places[i][0], row = places[i][1], column = places[i][2];
                const auto value = [&](int channel) {
                    return std::clamp(cells[scene][channel][row][column], -9.F, 9.F);
                };
                const cv::Point2f centre((column + value(1)) * stride + scene * scenes.size(3),
                                         (row + value(2)) * stride);
                const cv::Point2f reach = cv::Point2f(std::exp(value(3)), std::exp(value(4))) * stride / 2;
                cv::rectangle(sheet, centre - reach, centre + reach, {0, 255, 0});
            }
        }
        return sheet;
    }

    Review examine(std::span<const Batch> held_out) override {
        Means means;
        cv::Mat sheet;
        for (const Batch& batch : held_out) {
            const at::Tensor scenes = scenes_of(batch);
            const std::vector<at::Tensor> maps = network_(averaged_, {scenes});
            for (const auto& [name, loss] : losses_of(maps, batch)) means.add(name, loss, scenes.size(0));
            if (sheet.empty()) sheet = sheet_for(scenes, maps);
        }
        return {means.figures(), sheet};
    }

    DetectorLayout layout_;
    Interpreter network_;
};

}  // namespace

std::unique_ptr<Trainer> make_trainer(const Basics& basics, const DetectorRecipe&) {
    const network::Weights first =
        basics.start ? *basics.start : initial_weights(smallest_graph(detector_layout(basics.build)), basics.seed);
    return std::make_unique<DetectorTrainer>(basics, DetectorLayout::of(first), first);
}

}  // namespace unshimmer::train
