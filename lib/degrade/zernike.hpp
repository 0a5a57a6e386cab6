#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

/// Zernike modes of a Kolmogorov phase screen, after Noll, "Zernike polynomials and atmospheric turbulence" (1976).
namespace unshimmer::degrade {

struct Zernike {
    int order = 0;      ///< radial
    int frequency = 0;  ///< azimuthal: positive for a cosine, negative for a sine

    /// The mode at a point of the unit disc, over which its RMS is 1.
    double operator()(cv::Point2d point) const;
};

/// Every mode of radial order 1 to `highest_order`. The first two are the tilts along x and y.
std::vector<Zernike> zernike_modes(int highest_order);

/// The covariance of two modes' coefficients in square radians, at D/r0 = 1. It grows as (D/r0)^(5/3).
double noll_covariance(Zernike a, Zernike b);

/// The lower triangular matrix (CV_64F) that turns white noise into coefficients with that covariance.
cv::Mat noll_mixing(const std::vector<Zernike>& modes);

}  // namespace unshimmer::degrade
