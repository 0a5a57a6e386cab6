#include "lib/media/outputs.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <stdexcept>

#include "lib/files/address.hpp"
#include "lib/media/picture/picture.hpp"
#include "lib/media/video/libav.hpp"

namespace unshimmer::media {

namespace fs = std::filesystem;

namespace {

/// One spelling for all the ways to name a file.
fs::path real_path(const fs::path& path) {
    std::error_code unreachable;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), unreachable);
    return unreachable ? fs::absolute(path) : real;
}

/// Why a clip cannot be written under this name, or nothing if it can.
std::string objection(const fs::path& name, bool is_video, const VideoOptions& options) {
    if (const auto format = picture_format(name)) {
        if (is_video)
            return "is a picture's name, and the clip is a video; end it with .mp4, .mkv or .y4m, or pick one frame "
                   "with --start and --end";
        return options.lossless && !format->lossless ? "JPEG is never lossless; end it with .png" : "";
    }
    const auto container = container_of(name);
    if (!container) return fmt::format("cannot write {} files; try {}", extension_of(name), is_video ? ".mp4" : ".png");
    const AVCodec& codec = container->encoder_for(options);
    return container->holds(codec) ? "" : fmt::format("its container cannot hold {}; end it with .mkv", codec.name);
}

bool names_a_file(const fs::path& destination, std::size_t clips) {
    if (files::is_standard_stream(destination)) return true;
    if (fs::is_directory(destination) || !destination.has_extension()) return false;
    if (picture_format(destination) || container_of(destination)) return true;
    // With one clip, "out.gif" is a file that cannot be written, and "out.v2" a folder.
    const std::string name = "x" + extension_of(destination);
    return clips == 1 && av_guess_format(nullptr, name.c_str(), nullptr);
}

fs::path folder_name(const ClipToWrite& clip, const VideoOptions& options) {
    fs::path name = clip.name;
    if (const auto format = picture_format(name); format && !format->label) name.replace_extension(".png");
    if (clip.is_video == container_of(name).has_value() && objection(name, clip.is_video, options).empty()) return name;
    if (!clip.is_video) return name.replace_extension(".png");
    return name.replace_extension(objection("x.mp4", true, options).empty() && !options.lossless ? ".mp4" : ".mkv");
}

/// Each clip's name in the output folder.
std::vector<fs::path> folder_names(const std::vector<ClipToWrite>& clips, const VideoOptions& options) {
    std::vector<fs::path> names;
    std::map<fs::path, int> uses;
    for (const ClipToWrite& clip : clips) ++uses[names.emplace_back(folder_name(clip, options))];
    // a.jpg and a.png, both as videos, become a.jpg.mp4 and a.png.mp4.
    for (std::size_t i = 0; i < clips.size(); ++i) {
        if (uses[names[i]] > 1 && names[i] != clips[i].name) names[i] = fs::path(clips[i].name) += names[i].extension();
    }
    return names;
}

std::vector<fs::path> output_paths(const std::vector<ClipToWrite>& clips, const fs::path& destination,
                                   const OutputRules& rules) {
    const VideoOptions& options = rules.video;
    const std::size_t count = clips.size() + rules.clips_elsewhere;
    if (destination.empty()) throw std::runtime_error("the output's name is empty");
    if (files::is_address(destination.native()))
        fail(files::without_secrets(destination.native()),
             "nothing is sent to an address; name a file, or - for a pipe");
    if (names_a_file(destination, count)) {
        if (count > 1) fail(destination, fmt::format("is one file, and there are {} inputs; name a folder", count));
        const std::string cause =
            objection(destination, clips.front().is_video && !clips.front().has_one_frame, options);
        if (!cause.empty()) fail(destination, cause);
        return {destination};
    }
    std::vector<fs::path> paths = folder_names(clips, options);
    for (fs::path& path : paths) path = destination / path;
    return paths;
}

}  // namespace

std::vector<PlannedOutput> plan_outputs(const std::vector<ClipToWrite>& clips, const fs::path& destination,
                                        const OutputRules& rules) {
    if (clips.empty()) return {};
    const std::vector<fs::path> paths = output_paths(clips, destination, rules);
    if (files::is_standard_stream(destination)) return {{destination, destination}};
    std::vector<fs::path> inputs;
    std::map<fs::path, std::size_t> writer_of;
    for (std::size_t i = 0; i < clips.size(); ++i) {
        inputs.push_back(clips[i].path.empty() ? fs::path() : real_path(clips[i].path));
        const auto [other, is_new] = writer_of.emplace(real_path(paths[i]), i);
        if (!is_new) {
            fail(paths[i], fmt::format("both {} and {} would be written here", clips[other->second].path.string(),
                                       clips[i].path.string()));
        }
    }
    const std::set<fs::path> all_inputs(inputs.begin(), inputs.end());

    std::vector<PlannedOutput> outputs;
    for (std::size_t i = 0; i < clips.size(); ++i) {
        const fs::path real = real_path(paths[i]);
        if (real == inputs[i]) fail(paths[i], "is the input, which is never replaced; name another output");
        const files::Origin origin(clips[i].path);
        const bool is_current = rules.resume && fs::is_regular_file(real) && origin.made(real);
        // An output folder inside the input folder turns an earlier run's results into inputs.
        const bool done = is_current || (rules.resume && writer_of.contains(inputs[i]));
        if (!done && all_inputs.contains(real)) {
            fail(paths[i], "is one of the inputs, which are never replaced; name an output outside the input's folder");
        }
        if (!done) files::check_output(paths[i], rules.existing);

        fs::path partial = paths[i];
        do {
            partial.replace_extension(".partial" + partial.extension().string());
        } while (all_inputs.contains(real_path(partial)) || writer_of.contains(real_path(partial)));
        outputs.push_back({paths[i], partial, done, origin});
    }
    return outputs;
}

}  // namespace unshimmer::media
