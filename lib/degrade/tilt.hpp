#pragma once

#include <opencv2/core/mat.hpp>

namespace unshimmer::degrade {

/// The RMS shift that tilt gives on one axis, in Nyquist pixels.
double rms_shift(double d_over_r0);

/// Turns white noise into a field of tilts with the spatial correlation of Kolmogorov turbulence (Chimitt and Chan,
/// "Simulating anisoplanatic turbulence by sampling intermodal and spatially correlated Zernike coefficients", 2020).
class TiltField {
public:
    /// For a picture of `size`, on which the aperture is `aperture_px` wide.
    TiltField(cv::Size size, double aperture_px);

    /// The size of the CV_32FC2 white noise that one field takes.
    cv::Size noise_size() const { return amplitude_.size(); }

    /// The tilt along x and y at each pixel (CV_32FC2), with a variance of 1 on each axis.
    cv::Mat operator()(const cv::Mat& white) const;

    /// Changes the noise so that its field lies `by_px` further to the right: Taylor's frozen flow.
    void blow(cv::Mat2f white, double by_px) const;

private:
    cv::Size size_;
    int step_px_;        ///< between the points at which the field is drawn
    cv::Mat amplitude_;  ///< at each frequency, for x and for y
};

}  // namespace unshimmer::degrade
