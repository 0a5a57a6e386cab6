#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

struct AVCodec;

namespace unshimmer::media {

struct VideoOptions {
    std::string codec;           ///< an encoder's or a codec's name; empty for the container's own
    std::optional<int> quality;  ///< the CRF, or the quantiser of a codec that has none
    bool lossless = false;
};

/// Where a container keeps the tags of the whole file.
enum class Tags { in_header, in_trailer, nowhere };

/// How a container hides a stream's lead-in: the packets before time 0, which are decoded only for those that follow.
enum class LeadIn { edit_list, codec_delay, shown };

/// A kind of video file that can be written.
struct Container {
    const char* muxer;
    const char* encoder = "libx264";
    bool holds_rotation = false;
    bool fixed_rate = false;  ///< it counts frames, and stores no times
    Tags tags = Tags::in_header;
    std::size_t most_tag_bytes = SIZE_MAX;  ///< that libav reads back
    LeadIn lead_in = LeadIn::shown;

    bool holds(const AVCodec& codec) const;

    /// The encoder that these options name. Throws if there is none, or if they contradict each other.
    const AVCodec& encoder_for(const VideoOptions& options) const;
};

/// The container that a file of this name is written in, if it is a video's name.
std::optional<Container> container_of(const std::filesystem::path& path);

/// Whether a muxer that lists no codecs, such as MPEG-TS, has a standard way to carry this one.
bool is_broadcast_codec(int codec_id);

}  // namespace unshimmer::media
