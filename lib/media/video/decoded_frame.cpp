#include "lib/media/video/decoded_frame.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <cmath>

#include "lib/media/colour/colour.hpp"
#include "lib/media/colour/planes.hpp"

namespace unshimmer::media {

namespace {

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

Frame frame_of(FramePtr decoded, AVStream& stream, Source source) {
    const auto format = planar_format(AVPixelFormat(decoded->format));
    decoded = top_down(repacked(std::move(decoded), format));
    const cv::Rect shown = shown_area(*decoded, stream);
    decoded = cropped(std::move(decoded), shown);
    decoded->sample_aspect_ratio = av_guess_sample_aspect_ratio(nullptr, &stream, decoded.get());
    const double aspect = decoded->sample_aspect_ratio.num > 0 ? av_q2d(decoded->sample_aspect_ratio) : 1;
    const Orientation orientation = orientation_of(*decoded);
    const bool interlaced = decoded->flags & AV_FRAME_FLAG_INTERLACED;
    const cv::Mat image = orientation.apply(interlaced ? to_image(*first_field(*decoded)) : to_image(*decoded));

    const double duration_s = decoded->duration * av_q2d({source.time_base.num, source.time_base.den});
    source.picture = {image};
    source.decoded = std::move(decoded);
    source.orientation = orientation;
    return {.image = image,
            .pixel_aspect = orientation.transposed ? 1 / aspect : aspect,
            .source = std::make_shared<Source>(std::move(source)),
            .duration = duration_s};
}

double origin_of(const AVFormatContext& file) {
    // A broadcast stream's clock starts anywhere.
    const bool free_clock = file.iformat->flags & AVFMT_TS_DISCONT && file.start_time != AV_NOPTS_VALUE;
    return free_clock ? file.start_time * av_q2d(AV_TIME_BASE_Q) : 0;
}

AVRational frame_rate_of(AVFormatContext& file, AVStream& stream) {
    const AVRational rate = av_guess_frame_rate(&file, &stream, nullptr);
    return rate.num > 0 && rate.den > 0 ? rate : AVRational{25, 1};
}

}  // namespace unshimmer::media
