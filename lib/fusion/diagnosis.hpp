#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "lib/fusion/blur.hpp"
#include "lib/fusion/fusion.hpp"

namespace unshimmer::fusion {

/// What is known of a crop besides its pixels.
struct Evidence {
    double native_share = 1;  ///< the frame's pixels in one of the crop's
    cv::Mat noise;            ///< as in `Fused`. Without it the noise is taken to be white, and less is dared
    double shimmer_px = 0;    ///< as in `Fused`
    Subject subject = Subject::face;
    cv::Mat support;  ///< as in `Fused`; without it, the crop is one frame
};

inline Evidence evidence_of(const Fused& fused, Subject subject, double native_share = 1) {
    return {native_share, fused.noise, fused.shimmer_px, subject, fused.support};
}

/// What a crop's own spectrum says of it.
struct Diagnosis {
    cv::Mat light;  ///< the crop in linear light, at about the frame's resolution
    Rings noise;
    Blur blur;
    double blur_px = 0;   ///< as a Gaussian's deviation, in the frame's pixels
    double sureness = 0;  ///< that it is blurred: from 0, for a picture that may well be sharp, to 1
};

/// The crop is CV_32FC3, sRGB from 0 to 1.
Diagnosis diagnose(const cv::Mat& crop, const Evidence& evidence);

/// The sureness of a fused scene, which its shimmer alone decides: mist and a soft lens are no turbulence. Other crops
/// have none, since a head's own movement looks like shimmer.
std::optional<double> sureness_by_shimmer(const Evidence& evidence);

}  // namespace unshimmer::fusion
