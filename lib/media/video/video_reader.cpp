#include "lib/media/video/video_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lib/media/video/decoded_frame.hpp"
#include "lib/media/video/tags.hpp"
#include "lib/media/video/video_streams.hpp"

namespace unshimmer::media {

namespace {

/// Past this, a decoder is taken to have nothing more to give.
constexpr int most_failures_in_a_row = 1000;

InputPtr open_and_probe(const std::filesystem::path& path, DamageLog& damage) {
    InputPtr file = open_input(path);
    const FileWork work(path);
    probe_streams(*file, work);
    damage.unplaced_fault(work.container_error());
    return file;
}

}  // namespace

VideoReader::VideoReader(std::filesystem::path path, FrameRange range, Warn damaged, std::optional<int> stream)
    : path_(std::move(path)),
      range_(range),
      chosen_stream_(stream),
      damage_(path_, std::move(damaged)),
      file_(open_and_probe(path_, damage_)),
      stream_(video_stream(*file_, stream, FileWork(path_))),
      frame_rate_(frame_rate_of(*file_, *stream_)),
      decoder_(open_decoder(*stream_, FileWork(path_))),
      timeline_(stream_->time_base),
      generated_(has_label(file_->metadata)) {}

std::int64_t VideoReader::count_hint() const {
    const double seconds = stream_->duration > 0 ? stream_->duration * av_q2d(stream_->time_base)
                                                 : std::max(0.0, file_->duration * av_q2d(AV_TIME_BASE_Q));
    return range_.count_of(stream_->nb_frames > 0 ? stream_->nb_frames : std::llround(seconds * av_q2d(frame_rate_)));
}

std::optional<Frame> VideoReader::next() {
    for (; index_ < range_.end; ++index_) {
        FramePtr decoded = decode();
        if (!decoded) break;
        if (decoded->duration <= 0) decoded->duration = av_rescale_q(1, av_inv_q(frame_rate_), stream_->time_base);
        const double time_s =
            timeline_.next(decoded->best_effort_timestamp, decoded->duration) * av_q2d(stream_->time_base);
        if (index_ < range_.start) continue;

        Frame frame = make_frame(std::move(decoded), time_s);
        damage_.frame(index_++, frame.time);
        return frame;
    }
    if (!found_packets_) fail(path_, "holds no frame: it is cut short, or refers to other files, which are not opened");
    if (index_ == 0) fail(path_, "none of its frames decodes");
    if (index_ <= range_.start) fail(path_, fmt::format("has {} frames, so none is frame {}", index_, range_.start));
    damage_.finish();
    return std::nullopt;
}

FramePtr VideoReader::decode() {
    FramePtr frame = new_frame();
    for (int failures = 0; failures < most_failures_in_a_row;) {
        const FileWork work(path_);
        const int status = avcodec_receive_frame(decoder_.get(), frame.get());
        if (status == AVERROR_EOF) break;
        if (status == AVERROR(EAGAIN)) {
            feed_decoder();
            failures = 0;
        } else if (status < 0) {
            damage_.fault(work.cause(status));
            ++failures;
        } else {
            if (is_incomplete(*frame)) damage_.fault("part of a frame is lost");
            return frame;
        }
    }
    return nullptr;
}

void VideoReader::feed_decoder() {
    const FileWork work(path_);
    const PacketPtr packet = new_packet();
    if (!read_packet(*file_, path_, *packet, [this](const std::string& cause) { damage_.fault(cause); })) {
        if (ends_inside_frame(*file_, bytes_read_)) damage_.fault("the file ends inside a frame");
        avcodec_send_packet(decoder_.get(), nullptr);  // `decode` hears of any failure
        return;
    }
    bytes_read_ = packet->pos + packet->size;
    if (packet->flags & AV_PKT_FLAG_CORRUPT) damage_.fault("data is missing");
    if (packet->stream_index != stream_->index || packet->size == 0) return;
    found_packets_ = true;
    const int sent = avcodec_send_packet(decoder_.get(), packet.get());
    if (sent < 0) damage_.fault(work.cause(sent));
}

Frame VideoReader::make_frame(FramePtr decoded, double time_s) const {
    Frame frame = frame_of(std::move(decoded), *stream_,
                           {.path = path_,
                            .frame_rate = {frame_rate_.num, frame_rate_.den},
                            .time_base = {stream_->time_base.num, stream_->time_base.den},
                            .origin_s = origin_of(*file_),
                            .range = range_,
                            .video_streams = static_cast<int>(video_streams(*file_).size()),
                            .chosen_stream = chosen_stream_});
    frame.time = time_s - frame.source->origin_s;
    frame.index = index_;
    frame.generated = generated_;
    return frame;
}

}  // namespace unshimmer::media
