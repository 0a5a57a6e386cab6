#include <stdexcept>
#include <string>

#include "lib/degrade/device/kernels.hpp"

namespace unshimmer::degrade::kernels {
namespace {

constexpr unsigned block_size = 256;

template <class Function>
__global__ void fill(Function kernel, Floats result) {
    fill_one(kernel, result, std::size_t{blockIdx.x} * block_size + threadIdx.x);
}

template <class Function>
void queue(const Function& kernel, const Floats& result, cudaStream_t stream) {
    const std::size_t values = static_cast<std::size_t>(result.rows) * result.columns * result.channels;
    fill<<<(values + block_size - 1) / block_size, block_size, 0, stream>>>(kernel, result);
}

}  // namespace

void launch(const Kernel& kernel, const Floats& result, void* stream) {
    std::visit([&](const auto& function) { queue(function, result, static_cast<cudaStream_t>(stream)); }, kernel);
    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
        throw std::runtime_error(std::string("CUDA could not start a kernel: ") + cudaGetErrorString(error));
    }
}

}  // namespace unshimmer::degrade::kernels
