#include "lib/media/video/video_streams.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "lib/files/address.hpp"
#include "lib/media/video/demuxer.hpp"

namespace unshimmer::media {

std::vector<AVStream*> video_streams(AVFormatContext& file) {
    std::vector<AVStream*> videos;
    std::ranges::copy_if(streams_of(file), std::back_inserter(videos), [](const AVStream* stream) {
        return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
               !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
    });
    return videos;
}

AVStream* video_stream(AVFormatContext& file, std::optional<int> chosen, const FileWork& work) {
    if (file.iformat && std::string_view(file.iformat->name) == "tty") work.fail("is text, not a picture or a video");
    const std::vector<AVStream*> videos = video_streams(file);
    if (videos.empty()) {
        const auto sounds = std::ranges::count(streams_of(file), AVMEDIA_TYPE_AUDIO,
                                               [](auto* stream) { return stream->codecpar->codec_type; });
        work.fail(fmt::format("no video stream (it has {} audio stream{})", sounds, sounds == 1 ? "" : "s"));
    }
    if (chosen >= std::ssize(videos))
        work.fail(fmt::format("has no video stream {} (it has {}, counted from 0)", *chosen, videos.size()));
    if (chosen) return videos[*chosen];
    return std::ranges::max(videos, {}, [](const AVStream* stream) {
        return std::pair(stream->disposition & AV_DISPOSITION_DEFAULT,
                         std::int64_t{stream->codecpar->width} * stream->codecpar->height);
    });
}

int count_video_streams(const std::filesystem::path& path) try {
    if (files::is_stream(path)) return 1;
    const InputPtr file = open_input(path);
    if (file->ctx_flags & AVFMTCTX_NOHEADER) probe_streams(*file, FileWork(path));
    return std::max(1, static_cast<int>(video_streams(*file).size()));
} catch (const std::runtime_error&) {
    return 1;
}

}  // namespace unshimmer::media
