#pragma once

#include "lib/fusion/deconvolution.hpp"
#include "lib/network/models/filter.hpp"
#include "lib/network/run/network.hpp"

namespace unshimmer::fusion {

/// Undoes the blur of a fused picture with a linear filter that changes from place to place. A small network chooses
/// it, from the picture's edges and from what the burst showed of the noise and of the air.
class LearnedFilter {
public:
    /// Throws if these are not a filter's weights.
    LearnedFilter(const network::Weights& weights, network::Backend backend);

    network::Backend backend() const { return network_.backend(); }

    /// As `deconvolve`, but `amount` scales the change. A fused scene's blur is not estimated.
    Deconvolved operator()(const cv::Mat& crop, const Evidence& evidence, double amount = 1) const;

private:
    cv::Mat answer_to(const cv::Mat& planes) const;

    network::FilterLayout layout_;
    network::Network network_;
};

}  // namespace unshimmer::fusion
