#include "lib/media/video/side_timing.hpp"

#include <algorithm>
#include <cmath>

namespace unshimmer::media {

SideTiming::SideTiming(const AVStream& stream, double shift_s, std::int64_t first_pts)
    : stream_(&stream),
      timeline_(stream.time_base),
      shift_(std::llround(shift_s / av_q2d(stream.time_base))),
      first_pts_(first_pts) {}

bool SideTiming::admit(AVPacket& packet) {
    // libav marks what an edit list cuts, and gives it times that overlap the rest. Only the lead-in, which lies
    // before time 0, can be hidden again.
    const bool is_cut = packet.flags & AV_PKT_FLAG_DISCARD && (packet.pts >= 0 || key_pts_ >= 0);
    if (!is_cut) restamp(packet);
    packet.pts = av_sat_sub64(packet.pts, shift_);
    packet.dts = av_sat_sub64(packet.dts, shift_);

    const bool is_key = packet.flags & AV_PKT_FLAG_KEY || stream_->codecpar->codec_type != AVMEDIA_TYPE_VIDEO;
    if (is_cut || packet.pts < first_pts_) {
        // What is shown after a key frame does not depend on what is shown before it.
        awaits_key_ |= is_key || packet.pts > key_pts_;
        return false;
    }
    if (is_key) {
        key_pts_ = packet.pts;
        awaits_key_ = false;
    }
    lost_frames_ |= awaits_key_;
    return !awaits_key_;
}

void SideTiming::restamp(AVPacket& packet) {
    const bool has_pts = packet.pts != AV_NOPTS_VALUE;
    // Matroska stores no decoding times, and libav can work them out only once the first frames have been reordered.
    const int reordered = stream_->codecpar->video_delay;
    if (packet.dts == AV_NOPTS_VALUE && has_pts && (reordered == 0 || !timeline_.has_begun())) {
        packet.dts = packet.pts - reordered * std::max<std::int64_t>(packet.duration, 1);
    }
    packet.dts = timeline_.next(packet.dts, packet.duration);
    packet.pts = has_pts ? std::max(packet.pts + timeline_.offset(), packet.dts) : packet.dts;
}

}  // namespace unshimmer::media
