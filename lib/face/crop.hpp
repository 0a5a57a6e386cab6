#pragma once

#include <opencv2/core/mat.hpp>

#include "lib/face/detection.hpp"

namespace unshimmer::face {

/// Where a crop lies in its frame.
struct Placement {
    cv::Matx23d transform;  ///< from the frame to the crop
    cv::Size size;
};

/// The side of a crop on the FFHQ template that has a pixel for each of the frame's.
/// `pixel_aspect` is a frame pixel's width over its height.
double native_side(const imaging::Landmarks& landmarks, double pixel_aspect);

/// `side` rounded up to 128, 256, 512 or 1024, or down to the last. A face's `previous` side is kept while it
/// nearly suits, so that one near a step does not keep changing.
int crop_side(double side, int previous = 0);

/// A crop on the FFHQ template, with square pixels.
Placement place_face(const imaging::Landmarks& landmarks, double pixel_aspect, int side);

/// The box of the face in such a crop.
cv::Rect2f template_box(int side);

/// An upright face that fills a box and looks straight ahead.
Detection face_in(const cv::Rect2f& box);

/// In frame pixel heights.
double eye_distance(const imaging::Landmarks& landmarks, double pixel_aspect);

/// CV_32FC3, from 0 to 1.
cv::Mat cut(const cv::Mat& image, const Placement& placement);

}  // namespace unshimmer::face
