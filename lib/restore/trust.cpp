#include "lib/restore/trust.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/tone_curve.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/restore/features_area.hpp"

namespace unshimmer::restore {

using namespace imaging;

namespace {

/// How evenly the slopes of some detail point in all directions, from 0 to 1: the ratio of their structure tensor's
/// eigenvalues. Steep slopes count for little more than usual ones, so that no one edge decides it.
float isotropy_of(const cv::Mat& detail) {
    constexpr double flat = 1e-6;
    cv::Mat across, down, steepness;
    cv::Sobel(detail, across, CV_32F, 1, 0, 1);
    cv::Sobel(detail, down, CV_32F, 0, 1, 1);
    cv::magnitude(across, down, steepness);
    steepness += cv::mean(steepness)[0] + flat;
    across /= steepness;
    down /= steepness;
    const double xx = across.dot(across), yy = down.dot(down), gap = std::hypot(xx - yy, 2 * across.dot(down));
    return static_cast<float>((xx + yy - gap + flat) / (xx + yy + gap + flat));
}

/// From 0 for a grey or tinted picture, to 1 for one with colours that brightness does not explain.
float colourfulness_of(const cv::Mat& crop) {
    const double unexplained = cv::norm(crop, ToneCurve(crop).toned(crop)) / (cv::norm(crop) + 1e-6);
    return ramp(static_cast<float>(unexplained), 0.004F, 0.01F);
}

/// From 0 for a face that is no redder than it is blue, to 1 for skin of any tone in ordinary light.
float warmth_of(const cv::Mat& crop) {
    const cv::Scalar mean = cv::mean(crop(features_area(crop.size())));
    return ramp(static_cast<float>(3 * (mean[0] - mean[2]) / (mean[0] + mean[1] + mean[2] + 1e-6)), 0, 0.12F);
}

}  // namespace

float score_given_colour(float score, const cv::Mat& crop) {
    constexpr float likelihood_ratio = 0.1F;  // of a cold colour, for a face against a false one
    const cv::Mat small = resample(crop, {64, 64});
    const float odds_factor = std::pow(likelihood_ratio, colourfulness_of(small) * (1 - warmth_of(small)));
    return score * odds_factor / (score * odds_factor + 1 - score);
}

float trust_by_score(float score, float least_score) {
    constexpr float fading_share = 0.3F;  // of the scores that pass
    return ramp(score, least_score, std::lerp(least_score, 1.0F, fading_share));
}

float trust_by_turn(float turn) {
    constexpr float three_quarter_view = 0.25F, near_profile = 0.45F;
    return 1 - ramp(turn, three_quarter_view, near_profile);
}

float trust_by_streaks(const cv::Mat& crop) {
    constexpr float streaked = 0.33F, even = 0.5F;
    const cv::Mat grey = blurred(luma(resample(crop, {128, 128})), 0.7), detail = grey - blurred(grey, 1.5);
    // Glasses line the features, and long hair or a scarf lines the head. Only motion lines both.
    const cv::Rect head(20, 20, 88, 100);
    return ramp(std::max(isotropy_of(detail(features_area(detail.size()))), isotropy_of(detail(head))), streaked, even);
}

}  // namespace unshimmer::restore
