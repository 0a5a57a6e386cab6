#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <filesystem>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>

namespace unshimmer::media {

template <auto Free>
struct Freer {
    template <class T>
    void operator()(T* object) const {
        Free(&object);
    }
};

using FramePtr = std::unique_ptr<AVFrame, Freer<av_frame_free>>;
using PacketPtr = std::unique_ptr<AVPacket, Freer<av_packet_free>>;
using CodecPtr = std::unique_ptr<AVCodecContext, Freer<avcodec_free_context>>;
using Dictionary = std::unique_ptr<AVDictionary, Freer<av_dict_free>>;

inline void free_custom_io(AVIOContext** io) {
    av_free((*io)->buffer);
    avio_context_free(io);
}

/// What `avio_alloc_context` made, with its buffer.
using CustomIoPtr = std::unique_ptr<AVIOContext, Freer<free_custom_io>>;

template <class T>
T* allocated(T* object) {
    if (!object) throw std::bad_alloc();
    return object;
}

inline FramePtr new_frame() { return FramePtr(allocated(av_frame_alloc())); }
inline PacketPtr new_packet() { return PacketPtr(allocated(av_packet_alloc())); }

/// Throws for a call that has no file to blame.
void check(int status, std::string_view action);

/// Work on one file. libav gives the real cause of a failure only in its log, and reports some damage nowhere else:
/// so while this lives, the log of this thread is kept here instead of being printed.
class FileWork {
public:
    explicit FileWork(const std::filesystem::path& path);
    ~FileWork();
    FileWork(const FileWork&) = delete;
    FileWork& operator=(const FileWork&) = delete;

    const std::filesystem::path& path() const { return path_; }

    /// Throws "PATH: cannot ACTION: CAUSE" for a negative status.
    void check(int status, std::string_view action) const;

    [[noreturn]] void fail(std::string_view cause) const;

    /// Why a call gave this status.
    std::string cause(int status) const;

    bool has_logged() const { return !last_error_.empty(); }

    /// The first error that a demuxer logged, or nothing.
    const std::string& container_error() const { return container_error_; }

private:
    static void log(void* object, int level, const char* format, va_list arguments);

    const std::filesystem::path& path_;
    FileWork* outer_;
    std::string last_error_;
    std::string container_error_;
};

CodecPtr open_decoder(const AVStream& stream, const FileWork& work);

/// Adds a stream with this one's codec, timing and tags.
AVStream& add_stream_like(const AVStream& stream, AVFormatContext& file);

inline std::span<AVStream* const> streams_of(const AVFormatContext& file) { return {file.streams, file.nb_streams}; }

/// What an encoder accepts, of pixel formats for example. Empty if it states no limit.
template <class T>
std::span<const T> supported(const AVCodec& codec, AVCodecConfig what) {
    const void* values = nullptr;
    int count = 0;
    check(avcodec_get_supported_config(nullptr, &codec, what, 0, &values, &count), "ask what an encoder supports");
    return {static_cast<const T*>(values), static_cast<std::size_t>(count)};
}

}  // namespace unshimmer::media
