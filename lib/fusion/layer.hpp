#pragma once

#include "lib/fusion/flow.hpp"
#include "lib/imaging/cubic.hpp"

namespace unshimmer::fusion {

/// One picture's part in a weighted sum of `size`. It is read through a flow, and weighted on cells.
class Layer {
public:
    Layer(imaging::CubicPicture picture, const cv::Mat& flow, const cv::Mat& weights, cv::Size size);

    /// Adds to a row of sums, whose fourth channel sums the weights. Fill, and what falls outside the picture, count
    /// for so little that they show only where no layer has a pixel.
    void add_row(int y, imaging::Channels* sums);

private:
    imaging::CubicPicture picture_;
    SourceRows sources_;
    SpreadRows weights_;
    std::vector<imaging::Channels> pixels_;
};

}  // namespace unshimmer::fusion
