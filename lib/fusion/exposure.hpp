#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <vector>

#include "lib/fusion/subject.hpp"
#include "lib/imaging/cubic.hpp"

namespace unshimmer::fusion {

/// One frame's crop, with what is known of where it came from.
struct Shot {
    cv::Mat crop;                                ///< sRGB
    cv::Mat valid;                               ///< CV_8UC1, 0 where the crop is fill; may be empty
    cv::Matx23d transform = cv::Matx23d::eye();  ///< from the frame to the crop

    /// The frame's pixels in one of the crop's, and at most 1.
    double native_share() const;
};

/// Video takes the quicker settings, which a still does not need.
enum class Effort { video, still };

/// A shot made ready for fusing. One serves every window that holds it.
class Exposure {
public:
    Exposure(const Shot& shot, Effort effort, Subject subject = Subject::face);

    cv::Size size() const { return size_; }

    /// Linear RGB, and 1 where that is real or 0 where it is fill.
    imaging::CubicPicture light() const;

    std::vector<cv::Mat> luma;  ///< a pyramid for registration, coarsest first

    /// From the result's pixels to this one's, as the camera's movement alone would have it.
    cv::Matx23d view = cv::Matx23d::eye();

private:
    cv::Size size_;
    Shot shot_;                                   ///< of a still, whose many frames are each read once
    std::optional<imaging::CubicPicture> light_;  ///< of video, whose few frames are each read often
};

/// Whether two shots are of one frame shown twice, however each was cropped.
bool repeats(const Shot& a, const Shot& b);

/// How much fine detail the face in a crop has, whatever its size and exposure.
double sharpness(const cv::Mat& crop);

/// The crop whose face is most like all the others, and so is not caught in a blink. Of equals it is the first.
std::size_t most_typical(std::span<const cv::Mat> crops);

}  // namespace unshimmer::fusion
