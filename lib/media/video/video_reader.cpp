#include "lib/media/video/video_reader.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lib/media/colour/colour.hpp"
#include "lib/media/colour/planes.hpp"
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

/// The quarter turn, mirrored or not, that is nearest to a frame's display matrix.
Orientation orientation_of(const AVFrame& frame) {
    const AVFrameSideData* data = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (!data || data->size < 9 * sizeof(std::int32_t)) return {};
    // The stored pixel (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
    const auto* m = reinterpret_cast<const std::int32_t*>(data->data);
    const bool transposed = std::llabs(m[1]) > std::llabs(m[0]);
    return {transposed, m[transposed ? 3 : 0] < 0, m[transposed ? 1 : 4] < 0};
}

/// The part of a frame that its container shows: MP4's clean aperture, or what Matroska's crop leaves.
cv::Rect shown_area(const AVFrame& frame, const AVStream& stream) {
    const cv::Rect whole(0, 0, frame.width, frame.height);
    const AVPacketSideData* crop = av_packet_side_data_get(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_FRAME_CROPPING);
    if (!crop || crop->size < 4 * sizeof(std::uint32_t)) return whole;
    const auto margin = [&](std::size_t i) -> std::int64_t { return AV_RL32(crop->data + i * sizeof(std::uint32_t)); };
    const std::int64_t top = margin(0), bottom = margin(1), left = margin(2), right = margin(3);
    if (left + right >= frame.width || top + bottom >= frame.height) return whole;
    return {int(left), int(top), int(frame.width - left - right), int(frame.height - top - bottom)};
}

/// Frames stored from the bottom up have negative strides, which OpenCV cannot view.
FramePtr top_down(FramePtr frame) {
    if (std::ranges::all_of(frame->linesize, [](int stride) { return stride >= 0; })) return frame;
    FramePtr copy = blank_like(*frame);
    check(av_frame_copy(copy.get(), frame.get()), "copy a frame");
    return copy;
}

}  // namespace

VideoReader::VideoReader(std::filesystem::path path, FrameRange range, Warn damaged, std::optional<int> stream)
    : path_(std::move(path)),
      range_(range),
      chosen_stream_(stream),
      damage_(path_, std::move(damaged)),
      file_(open_and_probe(path_, damage_)),
      stream_(video_stream(*file_, stream, FileWork(path_))),
      frame_rate_(av_guess_frame_rate(file_.get(), stream_, nullptr)),
      decoder_(open_decoder(*stream_, FileWork(path_))),
      timeline_(stream_->time_base),
      generated_(has_label(file_->metadata)) {
    if (frame_rate_.num <= 0 || frame_rate_.den <= 0) frame_rate_ = {25, 1};
}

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
            if (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
                damage_.fault("part of a frame is lost");
            return frame;
        }
    }
    return nullptr;
}

void VideoReader::feed_decoder() {
    const FileWork work(path_);
    const PacketPtr packet = new_packet();
    if (!read_packet(*file_, path_, *packet, [this](const std::string& cause) { damage_.fault(cause); })) {
        // This one demuxer takes half a frame for a clean end.
        const bool is_y4m = std::string_view(file_->iformat->name) == "yuv4mpegpipe";
        if (is_y4m && bytes_read_ < avio_tell(file_->pb)) damage_.fault("the file ends inside a frame");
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
    const auto format = planar_format(AVPixelFormat(decoded->format));
    decoded = top_down(repacked(std::move(decoded), format));
    const cv::Rect shown = shown_area(*decoded, *stream_);
    decoded = cropped(std::move(decoded), shown);
    decoded->sample_aspect_ratio = av_guess_sample_aspect_ratio(file_.get(), stream_, decoded.get());
    const double aspect = decoded->sample_aspect_ratio.num > 0 ? av_q2d(decoded->sample_aspect_ratio) : 1;
    const Orientation orientation = orientation_of(*decoded);
    const bool interlaced = decoded->flags & AV_FRAME_FLAG_INTERLACED;
    const cv::Mat image = orientation.apply(interlaced ? to_image(*first_field(*decoded)) : to_image(*decoded));

    // A broadcast stream's clock starts anywhere.
    const bool free_clock = file_->iformat->flags & AVFMT_TS_DISCONT && file_->start_time != AV_NOPTS_VALUE;
    const double origin_s = free_clock ? file_->start_time * av_q2d(AV_TIME_BASE_Q) : 0;
    const double duration_s = decoded->duration * av_q2d(stream_->time_base);
    return {.image = image,
            .time = time_s - origin_s,
            .index = index_,
            .pixel_aspect = orientation.transposed ? 1 / aspect : aspect,
            .source = std::make_shared<Source>(Source{.path = path_,
                                                      .picture = {image},
                                                      .frame_rate = {frame_rate_.num, frame_rate_.den},
                                                      .time_base = {stream_->time_base.num, stream_->time_base.den},
                                                      .decoded = std::move(decoded),
                                                      .orientation = orientation,
                                                      .origin_s = origin_s,
                                                      .range = range_,
                                                      .stream_count = file_->nb_streams,
                                                      .video_streams = static_cast<int>(video_streams(*file_).size()),
                                                      .chosen_stream = chosen_stream_}),
            .generated = generated_,
            .duration = duration_s};
}

}  // namespace unshimmer::media
