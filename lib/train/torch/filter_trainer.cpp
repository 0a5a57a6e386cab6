#include <fmt/format.h>

#include "lib/network/models/untrained.hpp"
#include "lib/train/torch/interpreter.hpp"
#include "lib/train/torch/torch_trainer.hpp"

namespace unshimmer::train {

namespace {

using network::FilterLayout;
namespace plane = network::filter_plane;

network::Graph smallest_graph(const FilterLayout& layout) {
    return filter_graph(layout, {1, layout.largest_stride(), layout.largest_stride(), plane::count});
}

at::Tensor plane_of(const at::Tensor& planes, int index) { return planes.select(3, index).unsqueeze(1); }

/// The absolute error of the pixels and of luma's slopes. Its logarithm is taken for each picture, so that a tenth off
/// a nearly sharp one's error counts as much as a tenth off a badly blurred one's.
at::Tensor pixel_loss(const at::Tensor& error) {
    constexpr double unseen = 0.002;
    const auto mean_size = [](const at::Tensor& x) { return x.abs().mean({1, 2, 3}); };
    const at::Tensor luma = error.narrow(1, 0, 1);
    const at::Tensor slopes = mean_size(luma.diff(1, 2)) + mean_size(luma.diff(1, 3));
    return ((3 * mean_size(error) + slopes / 2) / unseen).log1p().mean();
}

/// One less the contrast and structure terms of SSIM, in windows of 8 and of 16 px. Where the pixel loss would fade
/// faint detail that it is unsure of, this keeps its contrast.
at::Tensor structure_loss(const at::Tensor& made, const at::Tensor& clean) {
    constexpr double unseen = 0.03 * 0.03;  // a variance of values from -1 to 1
    const auto mean = [](const at::Tensor& x) { return at::avg_pool2d(at::avg_pool2d(x, 4), 2, 1); };
    const auto variance = [&](const at::Tensor& x) { return mean(x.square()) - mean(x).square(); };
    const auto unlikeness = [&](const at::Tensor& a, const at::Tensor& b) {
        return (variance(a - b) / (variance(a) + variance(b) + unseen)).mean();
    };
    return unlikeness(made, clean) + unlikeness(at::avg_pool2d(made, 2), at::avg_pool2d(clean, 2));
}

class FilterTrainer : public TorchTrainer {
public:
    FilterTrainer(const Basics& basics, const FilterLayout& layout, const network::Weights& first)
        : TorchTrainer(basics, smallest_graph(layout), first),
          stride_(layout.largest_stride()),
          network_([layout](const network::Shape& shape) { return filter_graph(layout, shape); }, hardware_) {}

private:
    struct Attempt {
        at::Tensor luma;          ///< of the fused pictures, from -1 to 1
        at::Tensor made, wanted;  ///< changes

        at::Tensor after(const at::Tensor& change) const { return luma + 2 * change.narrow(1, 0, 1); }
    };

    Attempt attempt(const Tensors& parameters, const Batch& batch) {
        const cv::Mat& first = batch.at(0).given;
        if (first.channels() != plane::count || first.cols % stride_ != 0 || first.rows % stride_ != 0) {
            throw std::runtime_error(fmt::format("`planes` must have {} channels, and sides that are multiples of {}",
                                                 int(plane::count), stride_));
        }
        const at::Tensor planes = stacked(batch, &Sample::given, hardware_);
        const at::Tensor contrast = (plane_of(planes, plane::log_contrast) + plane::usual_log_contrast).exp();
        return {plane_of(planes, plane::level), network_(parameters, {planes.to(hardware_.precision)}).at(0) * contrast,
                stacked(batch, &Sample::wanted, hardware_).permute({0, 3, 1, 2}).contiguous()};
    }

    void learn(const Batch& batch, const Step& step) override {
        const Attempt now = attempt(current_, batch);
        descend({{"pixel", pixel_loss(now.made - now.wanted)},
                 {"structure", structure_loss(now.after(now.made), now.after(now.wanted))}},
                step);
    }

    Review examine(std::span<const Batch> held_out) override {
        Means means;
        cv::Mat sheet;
        for (const Batch& batch : held_out) {
            const Attempt now = attempt(averaged_, batch);
            const at::Tensor made = now.after(now.made), clean = now.after(now.wanted);
            means.add("psnr", psnr(made, clean), made.size(0));
            means.add("raw_psnr", psnr(now.luma, clean), made.size(0));
            const auto shown = [](const at::Tensor& grey) { return grey.expand({-1, 3, -1, -1}); };
            if (sheet.empty()) sheet = sheet_of({shown(now.luma), shown(made), shown(clean)});
        }
        return {means.figures(), sheet};
    }

    int stride_;
    Interpreter network_;
};

}  // namespace

std::unique_ptr<Trainer> make_trainer(const Basics& basics, const FilterRecipe&) {
    const network::Weights first =
        basics.start ? *basics.start : initial_weights(smallest_graph(filter_layout(basics.build)), basics.seed);
    return std::make_unique<FilterTrainer>(basics, FilterLayout::of(first), first);
}

}  // namespace unshimmer::train
