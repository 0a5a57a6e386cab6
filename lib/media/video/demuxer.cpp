#include "lib/media/video/demuxer.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

#include <fmt/format.h>

#include <vector>

#include "lib/files/file.hpp"
#include "lib/media/limits.hpp"
#include "lib/media/video/tags.hpp"

namespace unshimmer::media {

namespace {

/// The demuxers whose files hold nothing but the names of others.
constexpr auto playlist_formats = "concat,dash,hls,imf,sdp,vobsub";

/// Past this many failures that get no further into a file, it is taken to have nothing more to give.
constexpr int most_failures_in_place = 1000;

void check_opened(int status, const FileWork& work) {
    if (status == AVERROR_INVALIDDATA || status == AVERROR_EOF) {
        work.fail(fmt::format("is cut short, damaged, or not a picture or a video ({})", work.cause(status)));
    }
    work.check(status, "read it");
}

}  // namespace

void close_input(AVFormatContext** file) {
    AVIOContext* bytes = (*file)->pb;
    avformat_close_input(file);
    avio_close(bytes);
}

InputPtr open_input(const std::filesystem::path& path) {
    const FileWork work(path);
    const std::string address = files::is_standard_stream(path) ? "pipe:0" : "file:" + path.string();
    AVIOContext* opened = nullptr;
    work.check(avio_open(&opened, address.c_str(), AVIO_FLAG_READ), "read it");
    std::unique_ptr<AVIOContext, Freer<avio_closep>> bytes(opened);

    // Some formats are known only by their extension. The rest of a name could be taken for a pattern.
    const std::string name = "input" + path.extension().string();
    const AVInputFormat* format = nullptr;
    check_opened(av_probe_input_buffer2(bytes.get(), &format, name.c_str(), nullptr, 0, 0), work);
    if (av_match_name(format->name, playlist_formats)) {
        work.fail(fmt::format("is a playlist ({}), and what it lists is not opened; name the videos themselves",
                              format->name));
    }

    AVFormatContext* file = allocated(avformat_alloc_context());
    file->pb = bytes.get();
    // Demuxers hand this list on to those that they start, which they do not do with an `io_open` callback.
    file->protocol_whitelist = allocated(av_strdup("none"));
    check_opened(avformat_open_input(&file, name.c_str(), format, nullptr), work);
    InputPtr input(file);
    input->pb = bytes.release();
    read_3gp_tags(*input);
    return input;
}

void probe_streams(AVFormatContext& file, const FileWork& work) {
    const auto check_sizes = [&] {
        for (const AVStream* stream : streams_of(file))
            check_size(work.path(), stream->codecpar->width, stream->codecpar->height);
    };
    check_sizes();  // as the header states them
    std::vector<AVDictionary*> options(file.nb_streams);
    for (AVDictionary*& own : options) av_dict_set_int(&own, "max_pixels", most_pixels, 0);
    const int status = avformat_find_stream_info(&file, options.empty() ? nullptr : options.data());
    for (AVDictionary*& own : options) av_dict_free(&own);
    work.check(status, "read it");
    check_sizes();
}

bool read_packet(AVFormatContext& file, const std::filesystem::path& path, AVPacket& packet, const Warn& fault) {
    std::int64_t furthest = 0;
    for (int failures = 0; failures < most_failures_in_place; ++failures) {
        const FileWork work(path);
        const int status = av_read_frame(&file, &packet);
        if (!work.container_error().empty()) fault(work.container_error());
        if (status >= 0 || status == AVERROR_EOF) return status >= 0;

        // MPEG-TS says "try again" for every 64 KiB in which it finds no packet.
        fault(status == AVERROR(EAGAIN) ? "data is missing" : work.cause(status));
        if (file.pb->error < 0) break;  // the disk failed, not the format
        if (const std::int64_t position = avio_tell(file.pb); position > furthest) {
            furthest = position;
            failures = 0;
        }
    }
    return false;
}

}  // namespace unshimmer::media
