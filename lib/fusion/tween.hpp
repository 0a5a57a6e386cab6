#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace unshimmer::fusion {

/// How to make a frame's result out of those of the key frames before and after it.
struct Tween {
    /// A picture to read, with a flow into it and a weight for each cell.
    struct Part {
        std::int64_t tick;
        cv::Mat flow;
        cv::Mat weight;
    };

    Part before, after;
    Part own;  ///< the frame as it was filmed, which counts where neither key shows what it does

    /// The three pictures may have any sizes and depths. The result has `type`.
    cv::Mat blend(const cv::Mat& of_before, const cv::Mat& of_after, const cv::Mat& filmed, cv::Size size,
                  int type) const;
};

}  // namespace unshimmer::fusion
