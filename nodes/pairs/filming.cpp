#include "nodes/pairs/filming.hpp"

#include <opencv2/imgproc.hpp>

#include "nodes/degrade/turbulence.hpp"
#include "nodes/fusion/fusion.hpp"
#include "nodes/imaging/geometry.hpp"
#include "nodes/imaging/pixels.hpp"
#include "nodes/imaging/warp.hpp"

namespace unshimmer::pairs {
namespace {

/// What `align` crops so small a face at.
const cv::Size crop_size(128, 128);

/// How far the middle of `clean` has moved in `seen`, to a pixel.
cv::Point drift_of(const cv::Mat& seen, const cv::Mat& clean) {
    constexpr int margin = 24, reach = 10;
    const auto inside = [](int by) { return cv::Rect(by, by, crop_size.width - 2 * by, crop_size.height - 2 * by); };
    cv::Mat likeness;
    cv::matchTemplate(imaging::luma(seen(inside(margin - reach))), imaging::luma(clean(inside(margin))), likeness,
                      cv::TM_CCOEFF_NORMED);
    cv::Point best;
    cv::minMaxLoc(likeness, nullptr, nullptr, nullptr, &best);
    return best - cv::Point(reach, reach);
}

}  // namespace

cv::Mat filmed_and_fused(const cv::Mat& face, Dice& dice) {
    const int side = cvRound(dice.log_uniform(48, 128));  // 12 to 32 px between the eyes
    const degrade::Conditions conditions{.d_over_r0 = dice.uniform(1, 5),
                                         .sampling = dice.uniform(1, 1.3),
                                         .aperture_px = side * dice.uniform(0.5, 1.5),
                                         .correlation = dice.uniform(0.2, 0.7),
                                         .noise = dice.uniform(0, 4)};
    const int frames = dice.one_of({5, 9, 9, 13});

    const cv::Mat scene = imaging::to_float(imaging::resample(face, {side, side}));
    degrade::Turbulence air(scene.size(), conditions, dice.generator().next());
    std::vector<fusion::Exposure> exposures;
    exposures.reserve(frames);
    for (int i = 0; i < frames; ++i) {
        const cv::Mat crop = imaging::clamped(imaging::resample(air.film(scene), crop_size));
        exposures.emplace_back(fusion::Shot{crop, {}, imaging::resizing(scene.size(), crop_size)},
                               fusion::Effort::video);
    }
    const cv::Mat fused = imaging::to_srgb(fusion::fuse(exposures, frames / 2, fusion::Effort::video).light);

    cv::Mat result = imaging::converted(fused, CV_8UC3);
    const cv::Point drift = drift_of(result, imaging::resample(face, crop_size));
    cv::warpAffine(result, result, imaging::shifting(-drift), crop_size, cv::INTER_NEAREST, cv::BORDER_REFLECT);
    return imaging::resample(result, face.size());
}

}  // namespace unshimmer::pairs
