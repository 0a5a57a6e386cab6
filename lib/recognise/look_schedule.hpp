#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <opencv2/core/mat.hpp>

namespace unshimmer::recognise {

/// Says when to look at a track that is still going on: after 8, 24, 72 of its usable frames, and so on. The count
/// starts again when the face shows a view that it has not shown before, as when it turns, nears or comes into focus.
class LookSchedule {
public:
    /// The most frames that one look takes. Large faces cost more to fuse, and gain less.
    static std::size_t most_frames(const cv::Mat& crop);

    /// Takes the track's next crop, on FFHQ's template. Gives how many of the latest to look at now, which is mostly 0.
    std::size_t add(const cv::Mat& crop);

private:
    static constexpr int block_frames = 8;

    /// The mean of a block of frames.
    struct View {
        explicit View(const cv::Mat& mean);
        bool adds_to(const View& earlier) const;

        cv::Mat pattern;  ///< its coarse shading, with a mean of 0 and a length of 1
        double detail;    ///< the share of its contrast that is fine
    };

    cv::Mat block_sum_;
    std::deque<View> seen_;
    std::int64_t age_ = 0;  ///< in frames since the count started
    std::int64_t due_ = block_frames;
    std::int64_t rest_ = 0;  ///< in frames since the last look
};

}  // namespace unshimmer::recognise
