#include <stdexcept>

#include "tests/device/mix.hpp"

namespace unshimmer::test {
namespace {

__device__ long long now_ns() {
    long long ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns) : : "memory");
    return ns;
}

__global__ void mix_words(Mix mix) {
    const long long end_ns = now_ns() + 1000LL * mix.delay_us;
    while (now_ns() < end_ns) __nanosleep(1000);
    mix.apply(threadIdx.x);
}

}  // namespace

void queue_on_gpu(void* stream, const Mix& mix) {
    mix_words<<<1, Mix::words, 0, static_cast<cudaStream_t>(stream)>>>(mix);
    const cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

}  // namespace unshimmer::test
