#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "lib/imaging/cubic.hpp"

namespace unshimmer::fusion {

/// One frame's crop, with what is known of where it came from.
struct Shot {
    cv::Mat crop;                                ///< CV_32FC3, sRGB from 0 to 1
    cv::Mat valid;                               ///< CV_8UC1, 0 where the crop is fill; may be empty
    cv::Matx23d transform = cv::Matx23d::eye();  ///< from the frame to the crop

    /// The frame's pixels in one of the crop's, and at most 1.
    double native_share() const;
};

/// Video takes the quicker settings, which a still does not need.
enum class Effort { video, still };

/// A shot made ready for fusing. One serves every window that holds it.
struct Exposure {
    Exposure(const Shot& shot, Effort effort);

    imaging::CubicPicture light;  ///< linear RGB, and 1 where that is real or 0 where it is fill
    std::vector<cv::Mat> luma;    ///< a pyramid for registration, coarsest first
};

/// Whether two shots are of one frame shown twice, however each was cropped.
bool repeats(const Shot& a, const Shot& b);

/// How much fine detail the face in a crop has, whatever its size and exposure.
double sharpness(const cv::Mat& crop);

/// The crop whose face is most like all the others, and so is not caught in a blink. Of equals it is the first.
std::size_t most_typical(std::span<const cv::Mat> crops);

}  // namespace unshimmer::fusion
