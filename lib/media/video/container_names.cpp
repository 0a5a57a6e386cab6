// Apart from the rest of container.hpp, so that listing a folder needs no libav.

#include "lib/media/picture/picture.hpp"
#include "lib/media/video/container.hpp"

namespace unshimmer::media {

std::optional<Container> container_of(const std::filesystem::path& path) {
    const std::string name = files::is_standard_stream(path) ? ".y4m" : extension_of(path);
    if (name == ".mp4" || name == ".m4v")
        return Container{.muxer = "mp4", .holds_rotation = true, .tags = Tags::in_trailer};
    if (name == ".mov") return Container{.muxer = "mov", .holds_rotation = true, .tags = Tags::in_trailer};
    if (name == ".3gp") return Container{.muxer = "3gp", .holds_rotation = true, .tags = Tags::in_trailer};
    if (name == ".mkv") return Container{.muxer = "matroska", .holds_rotation = true};
    if (name == ".webm") return Container{.muxer = "webm", .encoder = "libvpx-vp9", .holds_rotation = true};
    if (name == ".ts" || name == ".mts" || name == ".m2ts") return Container{.muxer = "mpegts", .tags = Tags::nowhere};
    if (name == ".flv") return Container{.muxer = "flv"};
    if (name == ".nut") return Container{.muxer = "nut"};
    if (name == ".avi") return Container{.muxer = "avi", .fixed_rate = true};
    if (name == ".y4m")
        return Container{
            .muxer = "yuv4mpegpipe", .encoder = "wrapped_avframe", .fixed_rate = true, .tags = Tags::nowhere};
    if (name == ".264" || name == ".h264") return Container{.muxer = "h264", .fixed_rate = true, .tags = Tags::nowhere};
    if (name == ".265" || name == ".hevc")
        return Container{.muxer = "hevc", .encoder = "libx265", .fixed_rate = true, .tags = Tags::nowhere};
    return std::nullopt;
}

}  // namespace unshimmer::media
