#pragma once

#include <cuda_runtime_api.h>

/// Darkens a picture towards its corners. The formula is written once, for the host and the device.
template <class Sample>
struct Shading {
    const Sample* in;
    Sample* out;
    int height, width, channels;
    float strength;

    __host__ __device__ void shade(int y, int x) const {
        const float across = static_cast<float>(2 * x + 1) / static_cast<float>(width) - 1;
        const float down = static_cast<float>(2 * y + 1) / static_cast<float>(height) - 1;
        const float gain = 1 - strength * (across * across + down * down) / 2;
        const size_t first = (static_cast<size_t>(y) * width + x) * channels;
        for (size_t i = first; i < first + channels; ++i) out[i] = static_cast<Sample>(gain * in[i]);
    }
};

/// Queues `shade` for every pixel.
template <class Sample>
cudaError_t launch(const Shading<Sample>& shading, cudaStream_t stream);
