#pragma once

#include <filesystem>
#include <vector>

#include "lib/files/file.hpp"
#include "lib/files/origin.hpp"
#include "lib/media/video/container.hpp"

namespace unshimmer::media {

struct ClipToWrite {
    std::filesystem::path name;  ///< as `ClipFiles` has it
    std::filesystem::path path;  ///< of the input; empty for a clip that is generated
    bool is_video = false;
    bool has_one_frame = false;  ///< so that even a video can go to a picture
};

struct PlannedOutput {
    std::filesystem::path path;
    std::filesystem::path partial_path;  ///< for a video that is stopped
    bool done = false;                   ///< by the run that is being resumed, from the input as it is now
    files::Origin origin;

    bool is_video() const { return container_of(path).has_value(); }
};

struct OutputRules {
    VideoOptions video;
    files::Existing existing = files::Existing::refuse;
    bool resume = false;
    std::size_t clips_elsewhere = 0;  ///< that other shards write to the same destination
};

/// Where each clip goes. `destination` is a file if it is named as a picture or a video is, and otherwise a folder,
/// in which clips keep their names: only an extension that cannot be written as asked is changed. "-" is y4m on
/// standard output.
/// Throws, having changed nothing, if outputs would collide, replace an input, or be refused later.
std::vector<PlannedOutput> plan_outputs(const std::vector<ClipToWrite>& clips, const std::filesystem::path& destination,
                                        const OutputRules& rules);

}  // namespace unshimmer::media
