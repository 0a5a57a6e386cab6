// Apart from the rest of container.hpp, so that listing a folder needs no libav.

#include "lib/media/picture/picture.hpp"
#include "lib/media/video/container.hpp"

namespace unshimmer::media {

std::optional<Container> container_of(const std::filesystem::path& path) {
    const std::string name = files::is_standard_stream(path) ? ".y4m" : extension_of(path);
    const auto like_mp4 = [](const char* muxer, std::size_t most_tag_bytes = SIZE_MAX) {
        return Container{.muxer = muxer,
                         .holds_rotation = true,
                         .tags = Tags::in_trailer,
                         .most_tag_bytes = most_tag_bytes,
                         .lead_in = LeadIn::edit_list};
    };
    if (name == ".mp4" || name == ".m4v") return like_mp4("mp4");
    if (name == ".mov") return like_mp4("mov", UINT16_MAX);
    if (name == ".3gp") return like_mp4("3gp");
    if (name == ".mkv") return Container{.muxer = "matroska", .holds_rotation = true, .lead_in = LeadIn::codec_delay};
    if (name == ".webm")
        return Container{
            .muxer = "webm", .encoder = "libvpx-vp9", .holds_rotation = true, .lead_in = LeadIn::codec_delay};
    if (name == ".ts" || name == ".mts" || name == ".m2ts") return Container{.muxer = "mpegts", .tags = Tags::nowhere};
    if (name == ".flv") return Container{.muxer = "flv", .most_tag_bytes = 1023};
    if (name == ".nut") return Container{.muxer = "nut", .most_tag_bytes = 1023};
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
