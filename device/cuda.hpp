#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace unshimmer::device {

class Device;

struct Gpu {
    int index;
    std::string name;
    std::size_t memory_bytes;
    int major, minor;  ///< its compute capability
};

struct Gpus {
    std::vector<Gpu> found;
    std::string why_none;  ///< what is missing, and the way out: CUDA in this build, the driver, or a GPU
};

/// That of the CUDA runtime in this build, such as "13.0", or empty if it has none.
std::string cuda_version();

/// Nothing loads the driver before this does.
Gpus find_gpus();

/// Throws std::runtime_error, with what is missing, unless there is a GPU of this number.
Gpu require_gpu(int index);

/// Likewise.
std::shared_ptr<Device> open_gpu(int index);

}  // namespace unshimmer::device
