#include "lib/media/video/muxer.hpp"

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/format.h>

#include "lib/media/video/container.hpp"
#include "lib/media/video/demuxer.hpp"
#include "lib/media/video/tags.hpp"

namespace unshimmer::media {

namespace {

constexpr int io_buffer_bytes = 1 << 18;

using ContextPtr = std::unique_ptr<AVFormatContext, void (*)(AVFormatContext*)>;
using Write = int (*)(void*, const std::uint8_t*, int);
using Seek = std::int64_t (*)(void*, std::int64_t, int);

AVIOContext* new_io(void* owner, Write write, Seek seek) {
    auto* buffer = static_cast<unsigned char*>(allocated(av_malloc(io_buffer_bytes)));
    return allocated(avio_alloc_context(buffer, io_buffer_bytes, 1, owner, nullptr, write, seek));
}

ContextPtr new_context(const char* format, AVIOContext* io) {
    AVFormatContext* context = nullptr;
    check(avformat_alloc_output_context2(&context, nullptr, format, nullptr), fmt::format("write {} files", format));
    context->pb = io;
    context->flags |= AVFMT_FLAG_BITEXACT;
    // y4m of more than 8 bits is an extension.
    context->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    return {context, avformat_free_context};
}

AVStream& add_copy(AVFormatContext& context, const AVStream& stream) {
    AVStream& copy = add_stream_like(stream, context);
    copy.codecpar->codec_tag = 0;  // each container has its own
    // Of these it is only a bound, which AVI's muxer would take for the size of every packet, and time them by.
    const AVCodecID codec = copy.codecpar->codec_id;
    if (codec == AV_CODEC_ID_AAC || codec == AV_CODEC_ID_MP3 || codec == AV_CODEC_ID_AC3)
        copy.codecpar->block_align = 0;
    // AVI's usual tag for H.264 promises start codes, which packets from MP4 and Matroska do not have.
    const bool has_lengths =
        codec == AV_CODEC_ID_H264 && copy.codecpar->extradata_size > 0 && copy.codecpar->extradata[0] == 1;
    if (has_lengths && std::string_view(context.oformat->name) == "avi")
        copy.codecpar->codec_tag = MKTAG('a', 'v', 'c', '1');
    return copy;
}

}  // namespace

template <class Action>
std::int64_t Muxer::guarded(void* self, Action action) noexcept {
    auto& muxer = *static_cast<Muxer*>(self);
    try {
        return action(muxer.file_);
    } catch (...) {
        muxer.failure_ = std::current_exception();
        return AVERROR(EIO);
    }
}

Muxer::Muxer(const std::filesystem::path& path, const char* format, files::Existing existing)
    : file_(files::is_standard_stream(path) ? files::OutputFile::standard_output() : files::OutputFile(path, existing)),
      io_(new_io(
          this,
          [](void* self, const std::uint8_t* bytes, int count) -> int {
              return guarded(self, [&](files::OutputFile& file) {
                  file.write({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count)});
                  return count;
              });
          },
          [](void* self, std::int64_t offset, int whence) -> std::int64_t {
              if (whence == AVSEEK_SIZE) return AVERROR(ENOSYS);
              return guarded(self, [&](files::OutputFile& file) { return file.seek(offset, whence); });
          })),
      context_(new_context(format, io_.get())) {}

bool Muxer::holds(const AVStream& stream) const {
    const AVCodecID codec = stream.codecpar->codec_id;
    const int answer = avformat_query_codec(context_->oformat, codec, FF_COMPLIANCE_NORMAL);
    if (codec == AV_CODEC_ID_NONE || answer == 0 || (answer < 0 && !is_broadcast_codec(codec))) return false;

    // Muxers have further rules, such as "Opus in MP4 but not in MOV", that only writing a header brings out.
    const FileWork quiet(path());
    const CustomIoPtr nowhere(new_io(nullptr, [](void*, const std::uint8_t*, int count) { return count; }, nullptr));
    nowhere->seekable = AVIO_SEEKABLE_NORMAL;
    const ContextPtr trial = new_context(context_->oformat->name, nowhere.get());
    add_copy(*trial, stream);
    return avformat_write_header(trial.get(), nullptr) >= 0;
}

AVStream& Muxer::add_copy_of(const AVStream& stream) { return add_copy(*context_, stream); }

AVStream& Muxer::add_encoder(AVCodecContext& encoder) {
    const FileWork work(path());
    if (context_->oformat->flags & AVFMT_GLOBALHEADER) encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    work.check(avcodec_open2(&encoder, nullptr, nullptr), fmt::format("encode it with {}", encoder.codec->name));
    AVStream& stream = *allocated(avformat_new_stream(context_.get(), nullptr));
    work.check(avcodec_parameters_from_context(stream.codecpar, &encoder), "add a stream");
    stream.time_base = encoder.time_base;
    return stream;
}

void Muxer::copy_chapters(const AVFormatContext& file) {
    AVFormatContext& output = *context_;
    if (file.nb_chapters == 0) return;
    output.chapters = static_cast<AVChapter**>(allocated(av_calloc(file.nb_chapters, sizeof(AVChapter*))));
    for (const AVChapter* chapter : std::span(file.chapters, file.nb_chapters)) {
        auto* copy = static_cast<AVChapter*>(allocated(av_memdup(chapter, sizeof(AVChapter))));
        copy->metadata = nullptr;
        output.chapters[output.nb_chapters++] = copy;  // the context frees it
        copy_tags(&copy->metadata, chapter->metadata);
    }
}

void Muxer::start() {
    const FileWork work(path());
    // More players know the boxes than the keys, and libav writes only one kind.
    const bool has_keys = needs_quicktime_keys(context_->oformat->name, context_->metadata);
    if (has_keys) work.check(av_opt_set(context_->priv_data, "movflags", "+use_metadata_tags", 0), "keep its tags");
    check_written(avformat_write_header(context_.get(), nullptr), work);
    // The muxer has taken it for the movie's header, and would repeat it as a key.
    if (has_keys) av_dict_set(&context_->metadata, "creation_time", nullptr, 0);
}

void Muxer::write(AVPacket& packet, AVRational time_base, const AVStream& stream) {
    const FileWork work(path());
    av_packet_rescale_ts(&packet, time_base, stream.time_base);
    packet.stream_index = stream.index;
    check_written(av_interleaved_write_frame(context_.get(), &packet), work);
}

void Muxer::encode(const AVFrame* frame, AVCodecContext& encoder, const AVStream& stream) {
    const FileWork work(path());
    work.check(avcodec_send_frame(&encoder, frame), "encode it");
    const PacketPtr packet = new_packet();
    while (true) {
        const int status = avcodec_receive_packet(&encoder, packet.get());
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
        work.check(status, "encode it");
        write(*packet, encoder.time_base, stream);
    }
}

void Muxer::finish_as(const std::filesystem::path& path, files::Existing existing) {
    const FileWork work(path);
    check_written(av_write_trailer(context_.get()), work);
    file_.commit_as(path, existing);
}

void Muxer::finish_with_late_label(const std::filesystem::path& path, files::Existing existing) {
    const FileWork work(path);
    check_written(av_write_trailer(context_.get()), work);
    const InputPtr written = open_input(file_.temporary_path());
    probe_streams(*written, work);

    Muxer copy(file_.temporary_path(), context_->oformat->name, files::Existing::replace);
    copy_tags(&copy.context_->metadata, written->metadata);
    add_label(&copy.context_->metadata);
    copy.copy_chapters(*written);
    for (const AVStream* stream : streams_of(*written)) copy.add_copy_of(*stream);
    copy.start();
    const PacketPtr packet = new_packet();
    for (int status = 0; (status = av_read_frame(written.get(), packet.get())) != AVERROR_EOF;) {
        work.check(status, "read it back");
        const int index = packet->stream_index;
        copy.write(*packet, written->streams[index]->time_base, *copy.context_->streams[index]);
    }
    copy.finish_as(path, existing);
}

void Muxer::check_written(int status, const FileWork& work) const {
    if (failure_) std::rethrow_exception(failure_);
    work.check(status, "write it");
}

}  // namespace unshimmer::media
