#pragma once

#include <filesystem>

#include "lib/network/run/backend.hpp"
#include "lib/restore/ensemble.hpp"
#include "lib/restore/sampler.hpp"

namespace unshimmer::restore {

/// A network for the sampler. It may be called from several threads at once.
struct Denoiser {
    cv::Size size;
    Denoise denoise;
    network::Backend backend{};  ///< the one in use, which for an ONNX model may be slower than the one asked for
    int batch = 1;               ///< how many samples it is best given at once
};

/// Loads our own denoiser from its weights, or an ONNX model with the signature of AT-DDPM's authors:
/// 1 x 6 x H x W (noisy, then degraded) and the timestep in, and 1 x 6 x H x W (epsilon, then v) out.
/// On a GPU, ours takes several of a face's `samples` in one pass.
Denoiser load_denoiser(const std::filesystem::path& path, network::Backend backend, int samples = 1);

/// `count` restorations of a face of the denoiser's size (CV_32FC3, RGB from 0 to 1), in pairs with opposite noise.
/// They are denoised `batch` at a time, which changes none of their noise.
Ensemble sample_faces(const Denoise& denoise, const cv::Mat& degraded, const std::vector<Step>& steps, Sampler sampler,
                      int count, std::uint64_t seed, int batch = 1);

}  // namespace unshimmer::restore
