#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "lib/imaging/fine_detail.hpp"

namespace unshimmer::imaging {

/// A crop as a restoring network sees it, and the way back from the network's result to the crop.
/// Every picture is CV_32FC3, RGB from 0 to 1.
class NetworkView {
public:
    /// A crop with real detail beyond a side of `sharp_px` counts as sharp, however large the network is.
    NetworkView(const cv::Mat& crop, cv::Size network_size, std::optional<int> sharp_px = std::nullopt);

    /// Whether it is so sharp that `merged` will give it back, whatever the network makes of it.
    bool is_sharp() const { return beyond_sharp_ && beyond_sharp_->sharpness() == 1; }

    /// The crop at the network's size, and brightened by `gain` if it is very dark.
    const cv::Mat& input() const { return input_; }

    /// What `input` was multiplied by. Divide a spread by it.
    double gain() const { return gain_; }

    /// The network's result at the crop's exposure and `scale` times its size, and otherwise as it is.
    cv::Mat plain(const cv::Mat& output, int scale = 1) const;

    /// The restored crop. Its coarse colour is the input's; grey or sepia input gains no colour; edges that the network
    /// softened are made as strong again; and detail too fine for the network stays, unless it is noise. A crop that is
    /// sharper than the network can be comes back itself, and not as a copy. Any other result is `scale` times the
    /// crop's size, which must then be no larger than `output`. That must be finite, and may have any size.
    cv::Mat merged(const cv::Mat& output, int scale = 1) const;

private:
    cv::Mat crop_;
    cv::Mat input_;
    double gain_;
    std::optional<FineDetail> beyond_sharp_;
};

}  // namespace unshimmer::imaging
