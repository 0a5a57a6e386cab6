#include "lib/media/colour/colour.hpp"

extern "C" {
#include <libavutil/csp.h>
}

#include <cstring>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/colour/planes.hpp"
#include "lib/media/colour/usual_yuv.hpp"

namespace unshimmer::media {

namespace {

/// Work goes a band of rows at a time, which stays in the cache from one step to the next. `cv::resize` works
/// out its tables anew for each.
constexpr int band_rows = 128;

std::vector<cv::Rect> bands_of(cv::Size size) {
    std::vector<cv::Rect> bands;
    for (int y = 0; y < size.height; y += band_rows) {
        bands.emplace_back(0, y, size.width, std::min(band_rows, size.height - y));
    }
    return bands;
}

/// How a planar frame's samples stand for colours.
class Coding {
public:
    explicit Coding(const AVFrame& frame)
        : planes_(planes_of(frame)),
          chroma_step_(1 << layout_of(frame.format).log2_chroma_w, 1 << layout_of(frame.format).log2_chroma_h),
          peak_((1 << depth_of(frame.format)) - 1),
          white_(imaging::white_of(planes_[0].depth())) {
        const cv::Matx44d to_unit =
            is_yuv(frame.format) ? yuv_to_rgb(frame) : cv::Matx44d::diag({1 / peak_, 1 / peak_, 1 / peak_, 1});
        to_image_ = cv::Matx44d::diag({white_, white_, white_, 1}) * to_unit;
    }

    int image_type() const { return CV_MAKETYPE(planes_[0].depth(), is_grey() ? 1 : 3); }

    cv::Mat read() {
        const cv::Matx34d to_rgb = to_image_.get_minor<3, 4>(0, 0);
        if (peak_ == 255 && chroma_step_.width == 2) return usual_yuv_to_rgb(planes_, to_rgb);
        cv::Mat image(planes_[0].size(), image_type());
        if (is_grey()) {
            planes_[0].convertTo(image, -1, white_ / peak_);
        } else {
            for (const cv::Rect& band : bands_of(image.size())) cv::transform(samples_in(band), image(band), to_rgb);
        }
        return image;
    }

    /// Converts `image` into an area that starts on a chroma sample, where `mask` is set or everywhere if it is empty.
    void write(const cv::Mat& image, const cv::Rect& area, const cv::Mat& mask) {
        if (is_grey()) {
            image.convertTo(samples_, -1, peak_ / white_);
            return samples_.copyTo(planes_[0](area), mask);
        }
        cv::transform(image, samples_, to_image_.inv().get_minor<3, 4>(0, 0));
        if (peak_ < white_) cv::min(samples_, cv::Scalar::all(peak_), samples_);
        cv::split(samples_, parts_.data());
        parts_[0].copyTo(planes_[0](area), mask);
        const cv::Mat chroma_mask = mask.empty() ? mask : averaged(mask);
        for (const int i : {1, 2}) averaged(parts_[i]).copyTo(planes_[i](in_chroma(area)), chroma_mask);
    }

    void make_opaque() {
        if (planes_.size() == 4) planes_[3] = peak_;
    }

    /// The smallest area round this one that starts and ends on chroma samples, or on the frame's edge.
    cv::Rect aligned(const cv::Rect& area) const {
        const cv::Rect chroma = in_chroma(area);
        const auto [x, y] = chroma_step_;
        return cv::Rect(chroma.x * x, chroma.y * y, chroma.width * x, chroma.height * y) &
               cv::Rect({}, planes_[0].size());
    }

private:
    bool is_grey() const { return planes_.size() == 1; }

    /// The three samples of each pixel in a band.
    const cv::Mat& samples_in(const cv::Rect& band) {
        // A row more of chroma on each side makes the interpolation that of the whole plane.
        const cv::Rect rows = (in_chroma(band) + cv::Size(0, 2) - cv::Point(0, 1)) & cv::Rect({}, planes_[1].size());
        const cv::Rect inside = band - cv::Point(0, rows.y * chroma_step_.height);
        const auto [x, y] = chroma_step_;
        for (const int i : {1, 2}) cv::resize(planes_[i](rows), parts_[i], {}, x, y);
        cv::merge(std::array{planes_[0](band), parts_[1](inside), parts_[2](inside)}, samples_);
        return samples_;
    }

    /// ITU-T H.273, from samples to RGB in 0 to 1.
    cv::Matx44d yuv_to_rgb(const AVFrame& frame) const {
        const AVLumaCoefficients* weights = av_csp_luma_coeffs_from_avcsp(frame.colorspace);
        if (!weights || frame.colorspace == AVCOL_SPC_RGB) weights = av_csp_luma_coeffs_from_avcsp(AVCOL_SPC_SMPTE170M);
        const double r = av_q2d(weights->cr), b = av_q2d(weights->cb), g = 1 - r - b;
        const double level = (peak_ + 1) / 256;
        const bool full = frame.color_range == AVCOL_RANGE_JPEG;
        const double black = full ? 0 : 16 * level;
        const double y = full ? peak_ : 219 * level, c = full ? peak_ : 224 * level;
        const double u = c / (2 - 2 * b), v = c / (2 - 2 * r);
        // clang-format off
        return cv::Matx44d(y * r,       y * g,  y * b,       black,
                           -u * r,      -u * g, u * (1 - b), 128 * level,
                           v * (1 - r), -v * g, -v * b,      128 * level,
                           0,           0,      0,           1).inv();
        // clang-format on
    }

    cv::Rect in_chroma(const cv::Rect& area) const {
        const auto [x, y] = chroma_step_;
        return {cv::Point(area.x / x, area.y / y), cv::Point(cv::divUp(area.br().x, x), cv::divUp(area.br().y, y))};
    }

    /// The mean over each chroma sample's pixels.
    cv::Mat averaged(const cv::Mat& full) const {
        if (chroma_step_.area() == 1) return full;
        const cv::Size size = in_chroma({{}, full.size()}).size();
        cv::Mat whole, mean;
        cv::copyMakeBorder(full, whole, 0, size.height * chroma_step_.height - full.rows, 0,
                           size.width * chroma_step_.width - full.cols, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
        cv::resize(whole, mean, size, 0, 0, cv::INTER_AREA);
        return mean;
    }

    std::vector<cv::Mat> planes_;
    cv::Size chroma_step_;
    double peak_;   ///< the largest sample
    double white_;  ///< of the image
    cv::Matx44d to_image_;
    std::array<cv::Mat, 3> parts_;
    cv::Mat samples_;
};

bool same_pixels(const cv::Mat& a, const cv::Mat& b) {
    for (int y = 0; y < a.rows; ++y) {
        if (a.ptr(y) != b.ptr(y) && std::memcmp(a.ptr(y), b.ptr(y), a.cols * a.elemSize()) != 0) return false;
    }
    return true;
}

}  // namespace

cv::Mat to_image(const AVFrame& frame) { return Coding(frame).read(); }

void draw(const cv::Mat& image, AVFrame& frame) {
    Coding coding(frame);
    for (const cv::Rect& band : bands_of(image.size())) {
        coding.write(imaging::converted(image(band), coding.image_type()), band, {});
    }
    coding.make_opaque();
}

void draw_changes(const cv::Mat& image, const cv::Mat& before, AVFrame& frame) {
    std::vector<cv::Rect> bands = bands_of(image.size());
    std::erase_if(bands, [&](const cv::Rect& band) { return same_pixels(image(band), before(band)); });
    if (bands.empty()) return;

    check(av_frame_make_writable(&frame), "copy a frame");
    Coding coding(frame);
    cv::Mat changed;
    for (const cv::Rect& band : bands) {
        cv::inRange(image(band), before(band), before(band), changed);
        cv::bitwise_not(changed, changed);
        // A pixel that is the same by chance would bring the other field back, as a speck amid the change.
        if (frame.flags & AV_FRAME_FLAG_INTERLACED) {
            cv::morphologyEx(changed, changed, cv::MORPH_CLOSE, cv::Mat::ones(9, 9, CV_8U));
        }
        const cv::Rect area = coding.aligned(cv::boundingRect(changed) + band.tl());
        coding.write(image(area), area, changed(area - band.tl()));
    }
}

}  // namespace unshimmer::media
