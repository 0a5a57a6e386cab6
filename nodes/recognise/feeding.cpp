#include "nodes/recognise/feeding.hpp"

#include <array>
#include <opencv2/core.hpp>

namespace unshimmer::recognise {

network::Tensor batch_of(std::span<const cv::Mat> chips, const Feeding& feeding) {
    network::Tensor batch({static_cast<int>(chips.size()), 3, feeding.side, feeding.side}, 0.0F);
    for (int i = 0; const cv::Mat& chip : chips) {
        std::array<cv::Mat, 3> planes;
        cv::split(chip, planes.data());
        for (int c = 0; c < 3; ++c) {
            planes[feeding.bgr ? 2 - c : c].convertTo(batch.plane(i, c), CV_32F, 255 * feeding.scale,
                                                      -feeding.mean * feeding.scale);
        }
        ++i;
    }
    return batch;
}

}  // namespace unshimmer::recognise
