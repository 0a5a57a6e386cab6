// Takes the place of cuda.cpp where there is no CUDA toolkit.

#include "device/cuda.hpp"

namespace unshimmer::device {

std::string cuda_version() { return ""; }

Gpus find_gpus() { return {{}, "this build has no CUDA; install the CUDA toolkit and run `make cuda`"}; }

std::shared_ptr<Device> open_gpu(int index) {
    require_gpu(index);  // throws
    return nullptr;
}

}  // namespace unshimmer::device
