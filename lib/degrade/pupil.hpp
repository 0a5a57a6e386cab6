#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace unshimmer::degrade {

/// A round aperture behind Kolmogorov turbulence: turns white noise into short-exposure blurs, in Nyquist pixels.
class Pupil {
public:
    explicit Pupil(double d_over_r0);

    /// How many values of white noise one wavefront takes. The first two are its tilts along x and y, in standard
    /// deviations: they do not move the blur, but coma is correlated with them.
    int modes() const { return screens_.rows; }

    /// The side of a point spread function. Its centre is at half of that on both axes.
    int psf_side() const { return psf_side_; }

    /// The phase in radians, without piston and tilt, at each sample of the aperture. `white` is a CV_32F row.
    cv::Mat phase(const cv::Mat& white) const;

    /// The point spread function of that phase, which sums to 1.
    cv::Mat psf(const cv::Mat& white) const;

private:
    int psf_side_;
    std::vector<cv::Point> samples_;
    cv::Mat screens_;       ///< a row for each value of white noise, a column for each sample
    double scattered_ = 0;  ///< the share of the light that the modes left out spread into a wide halo
};

}  // namespace unshimmer::degrade
