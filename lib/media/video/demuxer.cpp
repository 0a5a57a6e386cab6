#include "lib/media/video/demuxer.hpp"

extern "C" {
#include <libavutil/avstring.h>
}

#include <fmt/format.h>

#include <vector>

#include "lib/media/limits.hpp"
#include "lib/media/video/tags.hpp"

namespace unshimmer::media {

namespace {

/// The demuxers whose files hold nothing but the names of others.
constexpr auto playlist_formats = "concat,dash,hls,imf,sdp,vobsub";

/// Past this many failures that get no further into a file, it is taken to have nothing more to give.
constexpr int most_failures_in_place = 1000;

/// Some formats are known only by their extension. The rest of a name could be taken for a pattern.
std::string plain_name(const FileWork& work) { return "input" + work.path().extension().string(); }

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

const AVInputFormat& format_of(AVIOContext& bytes, const FileWork& work) {
    const AVInputFormat* format = nullptr;
    check_opened(av_probe_input_buffer2(&bytes, &format, plain_name(work).c_str(), nullptr, 0, 0), work);
    if (av_match_name(format->name, playlist_formats)) {
        work.fail(fmt::format("is a playlist ({}), and what it lists is not opened; name the videos themselves",
                              format->name));
    }
    return *format;
}

AVFormatContext* open_demuxer(AVIOContext& bytes, const FileWork& work, AVIOInterruptCB interrupt) {
    const AVInputFormat& format = format_of(bytes, work);
    AVFormatContext* file = allocated(avformat_alloc_context());
    file->pb = &bytes;
    file->interrupt_callback = interrupt;
    // Demuxers hand this list on to those that they start, which they do not do with an `io_open` callback.
    file->protocol_whitelist = allocated(av_strdup("none"));
    check_opened(avformat_open_input(&file, plain_name(work).c_str(), &format, nullptr), work);
    return file;
}

InputPtr open_input(const std::filesystem::path& path) {
    const FileWork work(path);
    AVIOContext* opened = nullptr;
    work.check(avio_open(&opened, ("file:" + path.string()).c_str(), AVIO_FLAG_READ), "read it");
    std::unique_ptr<AVIOContext, Freer<avio_closep>> bytes(opened);
    InputPtr input(open_demuxer(*bytes, work));
    input->pb = bytes.release();
    read_3gp_tags(*input);
    return input;
}

InputPtr description_of(const AVFormatContext& file) {
    InputPtr copy(allocated(avformat_alloc_context()));
    check(av_dict_copy(&copy->metadata, file.metadata, 0), "copy tags");
    for (const AVStream* stream : streams_of(file)) add_stream_like(*stream, *copy);
    return copy;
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
        if (!file.pb || file.pb->error < 0) break;  // the disk or the network failed, not the format
        if (const std::int64_t position = avio_tell(file.pb); position > furthest) {
            furthest = position;
            failures = 0;
        }
    }
    return false;
}

bool ends_inside_frame(const AVFormatContext& file, std::int64_t bytes_in_packets) {
    return std::string_view(file.iformat->name) == "yuv4mpegpipe" && bytes_in_packets < avio_tell(file.pb);
}

}  // namespace unshimmer::media
