#include "lib/media/colour/colour.hpp"

extern "C" {
#include <libavutil/csp.h>
}

#include <cstring>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/colour/chroma.hpp"
#include "lib/media/colour/planes.hpp"
#include "lib/media/colour/usual_yuv.hpp"

namespace unshimmer::media {

namespace {

/// Work goes a band of rows at a time, which stays in the cache from one step to the next.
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
          grid_(ChromaGrid::of(frame)),
          peak_((1 << depth_of(frame.format)) - 1),
          white_(imaging::white_of(planes_[0].depth())) {
        const cv::Matx44d to_unit = is_yuv(frame.format) ? yuv_to_rgb(frame) : levels_to_unit(frame);
        to_image_ = cv::Matx44d::diag({white_, white_, white_, 1}) * to_unit;
    }

    int image_type() const { return CV_MAKETYPE(planes_[0].depth(), is_grey() ? 1 : 3); }

    cv::Mat read() {
        const cv::Matx34d to_rgb = to_image_.get_minor<3, 4>(0, 0);
        if (is_usual()) return usual_yuv_to_rgb(planes_, grid_, to_rgb);
        cv::Mat image(planes_[0].size(), image_type());
        if (is_grey()) {
            planes_[0].convertTo(image, -1, to_rgb(0, 0), to_rgb(0, 3));
        } else {
            for (const cv::Rect& band : bands_of(image.size())) cv::transform(samples_in(band), image(band), to_rgb);
        }
        return image;
    }

    /// Converts an area of `image` that starts on a chroma sample, where `mask` is set or everywhere if it is empty.
    void write(const cv::Mat& image, const cv::Rect& area, const cv::Mat& mask) {
        const cv::Matx34d to_samples = to_image_.inv().get_minor<3, 4>(0, 0);
        const cv::Rect source = with_neighbours(area);
        const cv::Mat pixels = imaging::converted(image(source), image_type());
        if (is_grey()) {
            pixels.convertTo(samples_, -1, to_samples(0, 0), to_samples(0, 3));
            return samples_.copyTo(planes_[0](area), mask);
        }
        cv::transform(pixels, samples_, to_samples);
        if (peak_ < white_) cv::threshold(samples_, samples_, peak_, 0, cv::THRESH_TRUNC);
        cv::split(samples_, parts_.data());
        const cv::Rect inside = area - source.tl();
        parts_[0](inside).copyTo(planes_[0](area), mask);
        const cv::Mat chroma_mask = mask.empty() ? mask : subsampled(mask, grid_.centred());
        for (const int i : {1, 2}) {
            subsampled(parts_[i], grid_)(grid_.samples_of(inside))
                .copyTo(planes_[i](grid_.samples_of(area)), chroma_mask);
        }
    }

    void make_opaque() {
        if (planes_.size() == 4) planes_[3] = peak_;
    }

    /// The smallest area round this one that starts and ends on chroma samples, or on the frame's edge.
    cv::Rect aligned(const cv::Rect& area) const {
        const cv::Rect chroma = grid_.samples_of(area);
        const auto [x, y] = grid_.step;
        return cv::Rect(chroma.x * x, chroma.y * y, chroma.width * x, chroma.height * y) &
               cv::Rect({}, planes_[0].size());
    }

private:
    bool is_grey() const { return planes_.size() == 1; }
    bool is_usual() const { return peak_ == 255 && grid_.step.width == 2; }

    /// An area with the pixels round it that its chroma samples reach, which they do unless they are centred.
    cv::Rect with_neighbours(const cv::Rect& area) const {
        const cv::Point2d off_centre = grid_.origin - grid_.centred().origin;
        const cv::Point margin(off_centre.x == 0 ? 0 : grid_.step.width, off_centre.y == 0 ? 0 : grid_.step.height);
        return cv::Rect(area.tl() - margin, area.br() + margin) & cv::Rect({}, planes_[0].size());
    }

    void upsample(const cv::Mat& samples, cv::Mat& pixels) const {
        if (grid_.step.width == 2) return usual_upsample(samples, grid_, pixels);
        grid_.upsample(samples, pixels);
    }

    cv::Mat subsampled(const cv::Mat& pixels, const ChromaGrid& grid) const {
        return is_usual() ? usual_subsampled(pixels, grid) : grid.subsampled(pixels);
    }

    /// The three samples of each pixel in a band.
    const cv::Mat& samples_in(const cv::Rect& band) {
        // A row more of chroma on each side makes the interpolation that of the whole plane.
        const cv::Rect rows =
            (grid_.samples_of(band) + cv::Size(0, 2) - cv::Point(0, 1)) & cv::Rect({}, planes_[1].size());
        const cv::Rect inside = band - cv::Point(0, rows.y * grid_.step.height);
        for (const int i : {1, 2}) upsample(planes_[i](rows), parts_[i]);
        cv::merge(std::array{planes_[0](band), parts_[1](inside), parts_[2](inside)}, samples_);
        return samples_;
    }

    /// From grey or RGB samples to values in 0 to 1.
    cv::Matx44d levels_to_unit(const AVFrame& frame) const {
        const auto [black, span] = luma_levels(frame);
        return cv::Matx44d(span, 0, 0, black, 0, span, 0, black, 0, 0, span, black, 0, 0, 0, 1).inv();
    }

    /// The sample for black, and how far above it white is.
    std::pair<double, double> luma_levels(const AVFrame& frame) const {
        const double level = (peak_ + 1) / 256;
        return is_full_range(frame) ? std::pair(0.0, peak_) : std::pair(16 * level, 219 * level);
    }

    /// ITU-T H.273, from samples to RGB in 0 to 1.
    cv::Matx44d yuv_to_rgb(const AVFrame& frame) const {
        const AVLumaCoefficients* weights = av_csp_luma_coeffs_from_avcsp(frame.colorspace);
        if (!weights || frame.colorspace == AVCOL_SPC_RGB) weights = av_csp_luma_coeffs_from_avcsp(AVCOL_SPC_SMPTE170M);
        const double r = av_q2d(weights->cr), b = av_q2d(weights->cb), g = 1 - r - b;
        const double level = (peak_ + 1) / 256;
        const auto [black, y] = luma_levels(frame);
        const double c = is_full_range(frame) ? peak_ : 224 * level;
        const double u = c / (2 - 2 * b), v = c / (2 - 2 * r);
        // clang-format off
        return cv::Matx44d(y * r,       y * g,  y * b,       black,
                           -u * r,      -u * g, u * (1 - b), 128 * level,
                           v * (1 - r), -v * g, -v * b,      128 * level,
                           0,           0,      0,           1).inv();
        // clang-format on
    }

    std::vector<cv::Mat> planes_;
    ChromaGrid grid_;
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
    for (const cv::Rect& band : bands_of(image.size())) coding.write(image, band, {});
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
        coding.write(image, area, changed(area - band.tl()));
    }
}

}  // namespace unshimmer::media
