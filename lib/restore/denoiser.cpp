#include "lib/restore/denoiser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <stdexcept>

#include "lib/network/models/denoiser.hpp"
#include "lib/network/run/network.hpp"
#include "lib/network/store/catalogue.hpp"

namespace unshimmer::restore {

using network::Network;
using network::Shape;
using network::Tensor;

namespace {

constexpr int authors_size_px = 256;
constexpr int largest_batch = 8;

Denoiser own_denoiser(const network::Weights& weights, network::Backend backend, int batch) {
    const auto layout = network::DenoiserLayout::of(weights);
    const auto build = [layout](const std::vector<Shape>& shapes) { return denoiser_graph(layout, shapes[0].at(0)); };
    const Shape pictures{batch, 3, layout.size_px, layout.size_px};
    const Network network(
        build, weights, backend,
        {network::test_pattern(pictures, 0, -1), network::test_pattern(pictures), Tensor({batch, 1}, 1.0F)});
    const auto denoise = [network](const Tensor& noisy, const Tensor& degraded, const Step& step) {
        const Tensor sigma({noisy.shape().at(0), 1}, static_cast<float>(std::sqrt(1 / step.alpha_bar - 1)));
        return Prediction{network.run({noisy, degraded, sigma})[0]};
    };
    return {{layout.size_px, layout.size_px}, denoise, network.backend(), batch};
}

Denoiser authors_denoiser(const network::OnnxModel& model, network::Backend backend) {
    const auto wrong = [&] {
        return std::runtime_error(
            fmt::format("{}: {}; a denoiser takes 1 x 6 x H x W and one timestep, and gives 1 x 6 x H x W",
                        model.source(), model.signature()));
    };
    if (model.inputs().size() != 2) throw wrong();
    const auto pictures = model.inputs()[0].fitted({1, 6, -1, -1}, authors_size_px);
    const auto timestep = model.inputs()[1].fitted(Shape(model.inputs()[1].shape.size(), 1));
    if (!pictures || !timestep) throw wrong();

    const std::vector<Tensor> probe{network::test_pattern(*pictures), Tensor(*timestep, training_timesteps / 2.0F)};
    const Network network(model, probe, backend);
    if (network.run(probe)[0].shape() != *pictures) throw wrong();

    const auto denoise = [=](const Tensor& noisy, const Tensor& degraded, const Step& step) {
        const Tensor both(*pictures);
        cv::hconcat(noisy.row(), degraded.row(), both.row());
        const cv::Mat halves =
            network.run({both, Tensor(*timestep, static_cast<float>(step.timestep))})[0].row().reshape(1, 2);
        const double signal = std::sqrt(step.alpha_bar);
        Prediction prediction{Tensor(noisy.shape()), Tensor(noisy.shape())};
        cv::addWeighted(noisy.row(), 1 / signal, halves.row(0), -std::sqrt(1 - step.alpha_bar) / signal, 0,
                        prediction.clean.row());
        halves.row(1).convertTo(prediction.variance_share.row(), CV_32F, 0.5, 0.5);
        return prediction;
    };
    return {{(*pictures)[3], (*pictures)[2]}, denoise, network.backend()};
}

}  // namespace

Denoiser load_denoiser(const std::filesystem::path& path, network::Backend backend, int samples) {
    if (network::is_onnx(path)) return authors_denoiser(network::OnnxModel(path), backend);
    return own_denoiser(network::read_safetensors(path), backend,
                        backend.on_gpu() ? std::min(samples, largest_batch) : 1);
}

Ensemble sample_faces(const Denoise& denoise, const cv::Mat& degraded, const std::vector<Step>& steps, Sampler sampler,
                      int count, std::uint64_t seed, int batch) {
    const Tensor condition = network::to_tensor(degraded);
    Ensemble samples;
    for (int first = 0; first < count; first += batch) {
        std::vector<Noise> noises;
        for (int i = first; i < std::min(first + batch, count); ++i) noises.push_back({seed + i / 2, i % 2 == 1});
        std::ranges::copy(ensemble_of(sample(denoise, condition, steps, sampler, noises)), std::back_inserter(samples));
    }
    return samples;
}

}  // namespace unshimmer::restore
