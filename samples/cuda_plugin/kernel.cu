#include <cstdint>

#include "kernel.hpp"

template <class Sample>
__global__ void shade_pixels(Shading<Sample> shading) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < shading.width && y < shading.height) shading.shade(y, x);
}

template <class Sample>
cudaError_t launch(const Shading<Sample>& shading, cudaStream_t stream) {
    const dim3 block(32, 8);
    const dim3 grid((shading.width + block.x - 1) / block.x, (shading.height + block.y - 1) / block.y);
    shade_pixels<<<grid, block, 0, stream>>>(shading);
    return cudaGetLastError();
}

template cudaError_t launch(const Shading<std::uint8_t>&, cudaStream_t);
template cudaError_t launch(const Shading<std::uint16_t>&, cudaStream_t);
