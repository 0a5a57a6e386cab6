#include "lib/media/video/libav.hpp"

#include <fmt/format.h>

#include <array>
#include <stdexcept>
#include <utility>

#include "lib/media/limits.hpp"
#include "lib/media/warn.hpp"

namespace unshimmer::media {

namespace {

/// libav's log callback takes no pointer of ours.
thread_local FileWork* current_work = nullptr;

std::string status_text(int status) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    return av_make_error_string(text.data(), text.size(), status);
}

}  // namespace

void check(int status, std::string_view action) {
    if (status < 0) throw std::runtime_error(fmt::format("cannot {}: {}", action, status_text(status)));
}

FileWork::FileWork(const std::filesystem::path& path) : path_(path), outer_(std::exchange(current_work, this)) {
    av_log_set_callback(log);
}

FileWork::~FileWork() { current_work = outer_; }

void FileWork::check(int status, std::string_view action) const {
    if (status < 0) fail(fmt::format("cannot {}: {}", action, cause(status)));
}

void FileWork::fail(std::string_view cause) const { media::fail(path_, cause); }

std::string FileWork::cause(int status) const { return last_error_.empty() ? status_text(status) : last_error_; }

void FileWork::log(void* object, int level, const char* format, va_list arguments) {
    if ((level & 0xFF) > AV_LOG_ERROR) return;  // the higher bits are a colour
    if (!current_work) return av_log_default_callback(object, level, format, arguments);

    std::array<char, 256> line{};
    std::vsnprintf(line.data(), line.size(), format, arguments);
    if (std::string_view(line.data()).find("://") != std::string_view::npos) return;  // it may hold a password
    std::string& error = current_work->last_error_ = line.data();
    error.erase(error.find_last_not_of(".\n ") + 1);
    const bool from_container = object && *static_cast<const AVClass**>(object) == avformat_get_class();
    if (from_container && current_work->container_error_.empty()) current_work->container_error_ = error;
}

AVStream& add_stream_like(const AVStream& stream, AVFormatContext& file) {
    AVStream& copy = *allocated(avformat_new_stream(&file, nullptr));
    check(avcodec_parameters_copy(copy.codecpar, stream.codecpar), "copy a stream");
    check(av_dict_copy(&copy.metadata, stream.metadata, 0), "copy a stream");
    copy.time_base = stream.time_base;
    copy.avg_frame_rate = stream.avg_frame_rate;
    copy.sample_aspect_ratio = stream.sample_aspect_ratio;
    copy.disposition = stream.disposition;
    return copy;
}

CodecPtr open_decoder(const AVStream& stream, const FileWork& work) {
    const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
    if (!codec)
        work.fail(fmt::format("there is no decoder for its codec, {}", avcodec_get_name(stream.codecpar->codec_id)));
    CodecPtr decoder(allocated(avcodec_alloc_context3(codec)));
    work.check(avcodec_parameters_to_context(decoder.get(), stream.codecpar), "decode it");
    decoder->pkt_timebase = stream.time_base;
    decoder->max_pixels = most_pixels;
    decoder->thread_count = 1;  // with more, what is made of a damaged frame differs from run to run
    work.check(avcodec_open2(decoder.get(), codec, nullptr), "decode it");
    return decoder;
}

}  // namespace unshimmer::media
