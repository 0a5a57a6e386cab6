#pragma once

#include <exception>

#include "lib/files/file.hpp"
#include "lib/media/video/libav.hpp"

namespace unshimmer::media {

/// Interleaves streams into a file that has no name until it is finished. The same packets give the same bytes.
class Muxer {
public:
    Muxer(const std::filesystem::path& path, const char* format, files::Existing existing);
    Muxer(const Muxer&) = delete;
    Muxer& operator=(const Muxer&) = delete;

    const std::filesystem::path& path() const { return file_.path(); }
    AVFormatContext& context() { return *context_; }

    /// Whether a stream can be copied as it is.
    bool holds(const AVStream& stream) const;

    /// Adds a stream for copies of this one's packets.
    AVStream& add_copy_of(const AVStream& stream);

    /// Opens an encoder in the way that this container needs, and adds a stream for its packets.
    AVStream& add_encoder(AVCodecContext& encoder);

    void copy_chapters(const AVFormatContext& file);

    /// Once every stream is added.
    void start();

    void write(AVPacket& packet, AVRational time_base, const AVStream& stream);

    /// Encodes a frame and writes the packets that are ready. With no frame, writes all that the encoder holds.
    void encode(const AVFrame* frame, AVCodecContext& encoder, const AVStream& stream);

    /// Completes the file and gives it a name in its folder.
    void finish_as(const std::filesystem::path& path, files::Existing existing);

    /// The same for a file whose header is written and lacks the label: its packets are copied behind a new one.
    void finish_with_late_label(const std::filesystem::path& path, files::Existing existing);

private:
    /// Runs `action` for libav, which no exception may cross.
    template <class Action>
    static std::int64_t guarded(void* self, Action action) noexcept;

    void check_written(int status, const FileWork& work) const;

    files::OutputFile file_;
    std::exception_ptr failure_;
    CustomIoPtr io_;
    std::unique_ptr<AVFormatContext, void (*)(AVFormatContext*)> context_;
};

}  // namespace unshimmer::media
