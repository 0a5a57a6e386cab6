#pragma once

#include <opencv2/core/mat.hpp>

/// Every picture is a crop on the FFHQ template: CV_32FC3, RGB from 0 to 1.
namespace unshimmer::imaging {

/// What a picture loses at half its size.
cv::Mat finest_octave(const cv::Mat& picture);

/// How strong the output's finest octave already was in the input: a regression, which the input's noise leaves alone.
/// It is under 1 where a network sharpened the face, and over 1 where it softened it.
float share_present(const cv::Mat& input, const cv::Mat& output);

/// What a crop has that is too fine for a smaller size, and how much of that is not noise.
class FineDetail {
public:
    FineDetail(const cv::Mat& crop, cv::Size size);

    cv::Size size() const { return size_; }

    /// From 0, for a soft crop, to 1, for one to which a network of that size has nothing to add.
    float sharpness() const;

    /// The detail without its noise. `share` is that of `share_present`, at that size.
    cv::Mat denoised(float share) const;

private:
    cv::Size size_;
    cv::Mat detail_;
    cv::Mat signal_;         ///< its local energy above the noise
    float even_energy_;      ///< its median energy
    cv::Mat octave_energy_;  ///< of the octave below it, in the face
};

}  // namespace unshimmer::imaging
