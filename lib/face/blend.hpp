#pragma once

#include <opencv2/core/mat.hpp>

namespace unshimmer::face {

/// A crop to be put back.
struct Patch {
    cv::Mat crop;           ///< CV_32FC3
    cv::Matx23d transform;  ///< from the frame to the crop
    float opacity = 1;
    bool whole = false;  ///< all of the crop counts, and not only a feathered oval round the face on the FFHQ template
};

/// Blends a patch into `canvas`, a copy of `frame` that may already hold other patches. Only pixels under the mask are
/// written, and a crop that no restorer changed leaves the frame exactly as it was.
void blend_in(cv::Mat& canvas, const cv::Mat& frame, const Patch& patch);

}  // namespace unshimmer::face
