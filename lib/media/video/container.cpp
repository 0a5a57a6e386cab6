#include "lib/media/video/container.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "lib/media/video/libav.hpp"

namespace unshimmer::media {

namespace {

const AVCodec& find_encoder(const std::string& name) {
    const AVCodec* codec = avcodec_find_encoder_by_name(name.c_str());
    const AVCodecDescriptor* family = avcodec_descriptor_get_by_name(name == "h265" ? "hevc" : name.c_str());
    if (!codec && family) codec = avcodec_find_encoder(family->id);
    if (!codec || codec->type != AVMEDIA_TYPE_VIDEO) {
        throw std::runtime_error(
            fmt::format("there is no video encoder \"{}\"; try h264, hevc, vp9, av1 or ffv1", name));
    }
    return *codec;
}

/// Encoders clamp a value beyond their scale, which would turn a "quality" of 90 into the worst picture of all.
void check_quality(const AVCodec& codec, int quality) {
    const bool is_h26x = codec.id == AV_CODEC_ID_H264 || codec.id == AV_CODEC_ID_HEVC;
    const bool is_vpx = codec.id == AV_CODEC_ID_VP8 || codec.id == AV_CODEC_ID_VP9 || codec.id == AV_CODEC_ID_AV1;
    const int worst = is_h26x ? 51 : is_vpx ? 63 : 31;
    if (quality > worst) {
        throw std::runtime_error(
            fmt::format("a quality of {} is outside {}'s 0 to {}, where lower is better", quality, codec.name, worst));
    }
}

}  // namespace

bool Container::holds(const AVCodec& codec) const {
    const AVOutputFormat* format = av_guess_format(muxer, nullptr, nullptr);
    const int answer = avformat_query_codec(format, codec.id, FF_COMPLIANCE_NORMAL);
    return answer < 0 ? format->audio_codec != AV_CODEC_ID_NONE && is_broadcast_codec(codec.id) : answer > 0;
}

const AVCodec& Container::encoder_for(const VideoOptions& options) const {
    if (!options.lossless) {
        const std::string name = options.codec.empty() ? encoder : options.codec;
        const AVCodec& codec = find_encoder(name);
        if (options.quality) check_quality(codec, *options.quality);
        return codec;
    }
    if (options.quality || (!options.codec.empty() && options.codec != "ffv1")) {
        throw std::runtime_error("lossless output is FFV1, and takes no other codec and no quality");
    }
    return find_encoder(std::string_view(muxer) == "yuv4mpegpipe" ? encoder : "ffv1");
}

bool is_broadcast_codec(int codec_id) {
    constexpr std::array codecs{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4,
                                AV_CODEC_ID_AAC,  AV_CODEC_ID_MP2,  AV_CODEC_ID_MP3,        AV_CODEC_ID_AC3,
                                AV_CODEC_ID_EAC3, AV_CODEC_ID_OPUS, AV_CODEC_ID_DTS,        AV_CODEC_ID_DVB_SUBTITLE};
    return std::ranges::count(codecs, codec_id) > 0;
}

}  // namespace unshimmer::media
