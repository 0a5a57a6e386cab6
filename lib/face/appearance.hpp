#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "lib/imaging/geometry.hpp"

namespace unshimmer::face {

/// A coarse picture of a face or of a whole frame.
cv::Mat face_thumbnail(const cv::Mat& image, const imaging::Landmarks& landmarks);
cv::Mat frame_thumbnail(const cv::Mat& image);

/// Whether every thumbnail `after` is further from every one `before` than either side's are from each other. This
/// finds a change of person that is smaller than what turbulence does to any one frame.
bool is_lasting_change(std::span<const cv::Mat> before, std::span<const cv::Mat> after);

/// How something has looked lately, and how much that changes from frame to frame. Turbulence and noise change a face
/// a lot and a studio hardly at all, so a change is judged against what is usual for it.
class Appearance {
public:
    /// A change, as a share of the brightness, is never too much up to `least`, and always from `most`.
    struct Limits {
        float least, most;
    };

    Appearance(cv::Mat thumbnail, Limits limits);

    /// The change to `thumbnail`, over the largest that the same thing can show. Above 1 it is something else.
    float change_to(const cv::Mat& thumbnail) const;

    void update(const cv::Mat& thumbnail);

private:
    cv::Mat recent_;
    Limits limits_;
    float usual_change_;
};

}  // namespace unshimmer::face
