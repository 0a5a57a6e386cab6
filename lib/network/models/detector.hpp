#pragma once

#include <vector>

#include "lib/network/run/network.hpp"

namespace unshimmer::network {

struct DetectorLayout {
    static constexpr auto mark = "mix.0.weight";  ///< a tensor that only this network has

    int stem_width = 0;
    std::vector<int> widths;  ///< at strides 8, 16 and so on
    std::vector<int> blocks;

    static DetectorLayout of(const Weights& weights);

    int stride(int level) const { return 8 << level; }

    /// A picture's sides must be multiples of this.
    int largest_stride() const { return stride(static_cast<int>(widths.size()) - 1); }
};

/// The face detector. It takes N x 3 x H x W, RGB in -1..1, and gives for each stride S an N x 15 x H/S x W/S map of:
/// the score's logit; the box's centre; the log of its width and height; and five landmarks as x, y.
/// All are in strides, and positions are measured from the cell's (column, row) * S.
/// It also takes N x H x W x 3, which is how a picture lies in memory and how OpenVINO convolves.
Graph detector_graph(const DetectorLayout& layout, const Shape& picture_shape);

/// The detector for pictures of any such size. Throws if these are not a detector's weights.
Network detector_network(const Weights& weights, Backend backend);

}  // namespace unshimmer::network
