#include "lib/pairs/filming.hpp"

#include <opencv2/imgproc.hpp>

#include "lib/degrade/turbulence.hpp"
#include "lib/fusion/deconvolution.hpp"
#include "lib/fusion/fusion.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/media/video/round_trip.hpp"

namespace unshimmer::pairs {
namespace {

/// What `align` crops so small a face at.
const cv::Size crop_size(128, 128);

constexpr double strongest_recognised = 6;  // D/r0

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

struct Camera {
    int side;  ///< of the crop, in the frame's pixels
    degrade::Conditions conditions;
    int crf = 0;  ///< of H.264, which needs an even side; 0 for no codec

    Camera(double most_d_over_r0, Dice& dice)
        : side(cvRound(dice.log_uniform(48, 128))),  // 12 to 32 px between the eyes
          conditions{.d_over_r0 = dice.uniform(1, most_d_over_r0),
                     .sampling = dice.uniform(1, 1.3),
                     .aperture_px = side * dice.uniform(0.5, 1.5),
                     .correlation = dice.uniform(0.2, 0.7),
                     .noise = dice.uniform(0, 4)} {}

    std::vector<fusion::Shot> film(const cv::Mat& face, int frames, Dice& dice) const {
        const cv::Mat scene = imaging::to_float(imaging::resample(face, {side, side}));
        degrade::Turbulence air(scene.size(), conditions, dice.generator().next());
        std::vector<cv::Mat> filmed(frames);
        for (cv::Mat& frame : filmed) frame = imaging::converted(air.film(scene), crf > 0 ? CV_8UC3 : CV_32FC3);
        std::vector<fusion::Shot> shots;
        for (const cv::Mat& frame : crf > 0 ? media::after_h264(filmed, crf) : filmed) {
            shots.push_back({.crop = imaging::clamped(imaging::resample(imaging::to_float(frame), crop_size)),
                             .transform = imaging::resizing(scene.size(), crop_size)});
        }
        return shots;
    }
};

fusion::Fused fused(const std::vector<fusion::Shot>& shots, fusion::Effort effort) {
    std::vector<fusion::Exposure> exposures;
    exposures.reserve(shots.size());
    for (const fusion::Shot& shot : shots) exposures.emplace_back(shot, effort);
    return fusion::fuse(exposures, shots.size() / 2, effort);
}

cv::Mat put_back(const cv::Mat& crop, const cv::Mat& face) {
    cv::Mat result = imaging::converted(crop, CV_8UC3);
    const cv::Point drift = drift_of(result, imaging::resample(face, crop_size));
    cv::warpAffine(result, result, imaging::shifting(-drift), crop_size, cv::INTER_NEAREST, cv::BORDER_REFLECT);
    return imaging::resample(result, face.size());
}

}  // namespace

cv::Mat filmed_and_fused(const cv::Mat& face, Dice& dice) {
    Camera camera(5, dice);
    camera.side += camera.side % 2;
    camera.crf = dice.chance(0.75) ? cvRound(dice.uniform(16, 32)) : 0;
    const int frames = dice.one_of({5, 9, 13, 25, 25});
    return put_back(imaging::to_srgb(fused(camera.film(face, frames, dice), fusion::Effort::video).light), face);
}

cv::Mat filmed_still(const cv::Mat& face, Dice& dice) {
    const Camera camera(strongest_recognised, dice);
    const int frames = dice.one_of({9, 13, 20});
    const std::vector<fusion::Shot> shots = camera.film(face, frames, dice);
    const fusion::Fused still = fused(shots, fusion::Effort::video);
    const fusion::Evidence evidence{shots[0].native_share(), still.noise, still.shimmer_px};
    return put_back(fusion::deconvolve(imaging::to_srgb(still.light), evidence).crop, face);
}

std::vector<fusion::Shot> filmed_track(const cv::Mat& face, int frames, Dice& dice) {
    const Camera camera(strongest_recognised, dice);
    const cv::Mat clean = imaging::resample(face, crop_size);
    const double error = std::sqrt(64.0 / camera.side), degrees = dice.normal(1.5 * error);
    const cv::Matx23d misfit = cv::getRotationMatrix2D(cv::Point2f(64, 72), degrees, 1 + dice.normal(0.025 * error));
    const cv::Point2d offset{dice.normal(error), dice.normal(error)};
    std::vector<fusion::Shot> shots = camera.film(face, frames, dice);
    for (fusion::Shot& shot : shots) {
        const cv::Point2d drift = drift_of(imaging::converted(shot.crop, CV_8UC3), clean);
        const cv::Matx23d aligning = imaging::compose(misfit, imaging::shifting(offset - drift));
        shot.crop = imaging::clamped(imaging::warp(shot.crop, aligning, crop_size));
        shot.transform = imaging::compose(aligning, shot.transform);
    }
    return shots;
}

}  // namespace unshimmer::pairs
