#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "lib/network/weights.hpp"

namespace unshimmer::train {

/// How far a training has come, over all its runs.
struct Progress {
    std::int64_t step = 0;
    double seconds = 0;
};

/// All that a training needs to go on. On disk it is a safetensors file in fp32, with the rest as its metadata.
struct Checkpoint {
    std::string network;  ///< which kind is trained, such as "lttgan"
    Progress progress;
    network::Weights state;
};

/// Where the training that ends in `output` keeps its checkpoint.
std::filesystem::path checkpoint_path(const std::filesystem::path& output);

/// Replaces that checkpoint, whole or not at all.
void write_checkpoint(const std::filesystem::path& output, const Checkpoint& checkpoint);

/// Nothing if there is no checkpoint. A damaged one, or one of a later release, is refused with the cause.
std::optional<Checkpoint> read_checkpoint(const std::filesystem::path& output);

/// The same, without reading the tensors.
std::optional<Progress> read_progress(const std::filesystem::path& output);

}  // namespace unshimmer::train
