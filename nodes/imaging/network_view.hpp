#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

namespace unshimmer::imaging {

/// A crop as a restoring network sees it, and the way back from the network's result to the crop.
/// Every picture is CV_32FC3, RGB from 0 to 1.
class NetworkView {
public:
    NetworkView(const cv::Mat& crop, cv::Size network_size);

    /// The crop at the network's size, and brightened by `gain` if it is very dark.
    const cv::Mat& input() const { return input_; }

    /// What `input` was multiplied by. Divide a spread by it.
    double gain() const { return gain_; }

    /// The network's result at the crop's size and exposure, and otherwise as it is.
    cv::Mat plain(const cv::Mat& output) const;

    /// The restored crop. Its coarse colour is the input's; grey or sepia input gains no colour; edges that the network
    /// softened are made as strong again; and detail too fine for the network stays, unless it is noise. A crop that is
    /// sharper than the network can be comes back itself, and not as a copy. So does one that is sharp at a side of
    /// `sharp_px`, however large the network is.
    /// `output` must be finite, and may have any size.
    cv::Mat merged(const cv::Mat& output, std::optional<int> sharp_px = std::nullopt) const;

private:
    cv::Mat crop_;
    cv::Mat input_;
    double gain_;
};

}  // namespace unshimmer::imaging
