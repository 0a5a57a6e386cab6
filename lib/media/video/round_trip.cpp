#include "lib/media/video/round_trip.hpp"

extern "C" {
#include <libavutil/opt.h>
}

#include "lib/media/colour/colour.hpp"
#include "lib/media/video/libav.hpp"

namespace unshimmer::media {

std::vector<cv::Mat> after_h264(std::span<const cv::Mat> frames, int crf) {
    const std::filesystem::path name = "H.264";
    const FileWork work(name);
    const AVCodec* const x264 = avcodec_find_encoder_by_name("libx264");
    if (!x264) work.fail("this FFmpeg has no libx264");
    const CodecPtr encoder(allocated(avcodec_alloc_context3(x264)));
    const CodecPtr decoder(allocated(avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_H264))));
    encoder->width = frames.front().cols;
    encoder->height = frames.front().rows;
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->time_base = {1, 25};
    encoder->thread_count = 1;
    work.check(av_opt_set(encoder->priv_data, "preset", "veryfast", 0), "choose a preset");
    work.check(av_opt_set(encoder->priv_data, "x264-params", "cpu-independent=1", 0), "make the result repeatable");
    work.check(av_opt_set_double(encoder->priv_data, "crf", crf, 0), "set the quality");
    work.check(avcodec_open2(encoder.get(), nullptr, nullptr), "start the encoder");
    work.check(avcodec_open2(decoder.get(), nullptr, nullptr), "start the decoder");

    std::vector<cv::Mat> result;
    const auto decode = [&, decoded = new_frame()](const AVPacket* packet) {
        work.check(avcodec_send_packet(decoder.get(), packet), "decode");
        while (avcodec_receive_frame(decoder.get(), decoded.get()) == 0) result.push_back(to_image(*decoded));
    };
    const auto encode = [&, packet = new_packet()](const AVFrame* frame) {
        work.check(avcodec_send_frame(encoder.get(), frame), "encode");
        while (avcodec_receive_packet(encoder.get(), packet.get()) == 0) decode(packet.get());
    };
    for (std::int64_t time = 0; const cv::Mat& image : frames) {
        const FramePtr frame = new_frame();
        frame->width = encoder->width;
        frame->height = encoder->height;
        frame->format = encoder->pix_fmt;
        frame->pts = time++;
        work.check(av_frame_get_buffer(frame.get(), 0), "make a frame");
        draw(image, *frame);
        encode(frame.get());
    }
    encode(nullptr);
    decode(nullptr);
    return result;
}

}  // namespace unshimmer::media
