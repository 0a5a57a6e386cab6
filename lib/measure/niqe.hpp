#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "lib/measure/fidelity.hpp"
#include "lib/network/weights.hpp"

namespace unshimmer::measure {

/// The natural image quality evaluator (Mittal, Soundararajan and Bovik 2013): how far a picture's local statistics
/// lie from those of pristine photographs. It needs no reference, and lower is better.
class Niqe {
public:
    /// The pristine model: `mean` (36) and `covariance` (36 x 36).
    explicit Niqe(const network::Weights& model);

    /// Nothing unless the picture has at least two blocks of 96 px that are not flat.
    std::optional<double> operator()(const cv::Mat& picture, Luma luma = Luma::grey) const;

private:
    cv::Mat mean_, covariance_;
};

}  // namespace unshimmer::measure
