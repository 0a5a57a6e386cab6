#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>

namespace unshimmer::pairs {

/// Any picture file as upright CV_8UC3 RGB. Dark 16-bit data is lifted, as it is for the networks in use.
cv::Mat read_rgb(const std::filesystem::path& file);

/// Keeps decoded pictures while there is room. With shuffled epochs, no other choice of them is read less often.
class Memory {
public:
    explicit Memory(std::size_t bytes) : bytes_left_(bytes) {}

    /// The picture, or an empty one if it does not fit.
    cv::Mat kept(const cv::Mat& picture);

private:
    std::size_t bytes_left_;
};

}  // namespace unshimmer::pairs
