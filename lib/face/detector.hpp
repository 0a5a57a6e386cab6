#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "lib/face/detection.hpp"

namespace unshimmer::face {

/// A detecting network: from a CV_8UC3 RGB picture whose sides are multiples of 32, to every cell that sees a face.
using Scan = std::function<std::vector<Detection>(const cv::Mat&)>;

/// Finds faces of about 12 px and more in grey or RGB pictures of any size, depth and exposure. Each face gets a second
/// look, upright and in a mirror, which steadies its landmarks and tests its score. `pixel_aspect` is a pixel's width
/// over its height.
class Detector {
public:
    explicit Detector(Scan scan) : scan_(std::move(scan)) {}

    /// Searches the whole picture. The best face comes first.
    std::vector<Detection> find(const cv::Mat& picture, double pixel_aspect = 1) const;

    /// Searches only for faces whose centres are in a region.
    std::vector<Detection> find_in(const cv::Mat& picture, const cv::Rect& region, double pixel_aspect = 1) const;

    /// Searches only round these boxes, for faces of about their size.
    std::vector<Detection> find_near(const cv::Mat& picture, const std::vector<cv::Rect2f>& boxes,
                                     double pixel_aspect = 1) const;

    /// The second look alone: the face that is roughly at these landmarks, if there is one.
    std::optional<Detection> refined(const cv::Mat& picture, const imaging::Landmarks& landmarks,
                                     double pixel_aspect = 1) const;

    /// A stricter score for a crop on the FFHQ template: its mean over views that are leaned and enlarged. A face is a
    /// face in all of them, whereas a pattern that happens to look like one seldom is.
    float second_opinion(const cv::Mat& crop) const;

private:
    std::vector<Detection> scan_tiles(const cv::Mat& picture) const;
    std::vector<Detection> confirmed(const cv::Mat& picture, std::vector<Detection> candidates,
                                     double pixel_aspect) const;

    Scan scan_;
};

}  // namespace unshimmer::face
