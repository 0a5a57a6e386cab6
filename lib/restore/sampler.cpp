#include "lib/restore/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <random>
#include <stdexcept>

#include "lib/network/run/batch.hpp"

namespace unshimmer::restore {

using network::Tensor;

namespace {

std::vector<double> training_alpha_bars() {
    std::vector<double> alpha_bars(training_timesteps);
    double product = 1;
    for (int timestep = 0; double& alpha_bar : alpha_bars) {
        alpha_bar = product *= 1 - std::lerp(1e-4, 0.02, timestep++ / (training_timesteps - 1.0));
    }
    return alpha_bars;
}

/// a x + b y
Tensor mixed(double a, const Tensor& x, double b, const Tensor& y) {
    Tensor result(x.shape());
    cv::addWeighted(x.row(), a, y.row(), b, 0, result.row());
    return result;
}

Tensor clipped(const Tensor& picture) {
    Tensor result(picture.shape());
    std::ranges::transform(picture.values(), result.values().begin(),
                           [](float x) { return std::clamp(x, -1.0F, 1.0F); });
    return result;
}

class NoiseSource {
public:
    // cv::RNG gives related streams for neighbouring seeds, so the seed is scrambled first.
    explicit NoiseSource(Noise noise) : random_(std::mt19937_64(noise.seed)()), sign_(noise.negated ? -1 : 1) {}

    Tensor draw(const network::Shape& shape) {
        Tensor noise(shape);
        random_.fill(noise.row(), cv::RNG::NORMAL, 0, 1);
        noise.row().convertTo(noise.row(), CV_32F, sign_);
        return noise;
    }

private:
    cv::RNG random_;
    int sign_;
};

/// Ho et al. 2020, equation 7, with the learned variance of Nichol and Dhariwal 2021, equation 15.
Tensor ancestral_step(const Tensor& noisy, const Prediction& prediction, const Step& step, const Tensor& noise) {
    const double beta = 1 - step.alpha_bar / step.next_alpha_bar;
    const double kept = (1 - step.next_alpha_bar) / (1 - step.alpha_bar);
    const Tensor mean = mixed(std::sqrt(step.next_alpha_bar) * beta / (1 - step.alpha_bar), prediction.clean,
                              std::sqrt(1 - beta) * kept, noisy);
    if (!prediction.variance_share.values().empty()) {
        cv::Mat widening;
        cv::exp(prediction.variance_share.row() * (-0.5 * std::log(kept)), widening);
        cv::multiply(noise.row(), widening, noise.row());
    }
    return mixed(1, mean, std::sqrt(beta * kept), noise);
}

/// Song et al. 2021, equation 12 with no added noise.
Tensor deterministic_step(const Tensor& noisy, const Tensor& clean, const Step& step) {
    const double kept = std::sqrt((1 - step.next_alpha_bar) / (1 - step.alpha_bar));
    return mixed(std::sqrt(step.next_alpha_bar) - kept * std::sqrt(step.alpha_bar), clean, kept, noisy);
}

}  // namespace

std::vector<Step> schedule(int steps, int start_step) {
    if (steps < 2 || steps > training_timesteps) {
        throw std::invalid_argument(fmt::format("steps: {} is outside 2 to {}", steps, training_timesteps));
    }
    if (start_step < 1 || start_step > steps) {
        throw std::invalid_argument(
            fmt::format("start_step: {} is outside 1 to `steps`, which is {}", start_step, steps));
    }
    const std::vector<double> alpha_bars = training_alpha_bars();
    const auto timestep = [steps](int index) {
        return static_cast<int>(std::nearbyint(index * (training_timesteps - 1.0) / (steps - 1)));
    };
    std::vector<Step> kept;
    for (int index = start_step - 1; index >= 0; --index) {
        kept.push_back({timestep(index), alpha_bars[timestep(index)], index > 0 ? alpha_bars[timestep(index - 1)] : 1});
    }
    return kept;
}

Tensor sample(const Denoise& denoise, const Tensor& degraded, const std::vector<Step>& steps, Sampler sampler,
              const std::vector<Noise>& noises) {
    std::vector<NoiseSource> sources(noises.begin(), noises.end());
    const auto draw = [&] {
        std::vector<Tensor> drawn(sources.size());
        std::ranges::transform(sources, drawn.begin(), [&](auto& source) { return source.draw(degraded.shape()); });
        return network::stacked(drawn);
    };
    const Tensor condition = network::stacked(std::vector(noises.size(), degraded));
    const double start = steps.at(0).alpha_bar;
    Tensor x = mixed(std::sqrt(start), condition, std::sqrt(1 - start), draw());
    for (const Step& step : steps) {
        Prediction prediction = denoise(x, condition, step);
        prediction.clean = clipped(prediction.clean);
        if (step.next_alpha_bar == 1) return prediction.clean;
        x = sampler == Sampler::ancestral ? ancestral_step(x, prediction, step, draw())
                                          : deterministic_step(x, prediction.clean, step);
    }
    return x;
}

}  // namespace unshimmer::restore
