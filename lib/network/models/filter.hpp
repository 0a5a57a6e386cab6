#pragma once

#include <vector>

#include "lib/network/builder/graph.hpp"
#include "lib/network/weights.hpp"

namespace unshimmer::network {

/// The channels of the filter's input. The first five are the picture's detail: three bands of luma, and two colour
/// differences. The others only steer the filter.
namespace filter_plane {
enum : int { fine, middle, coarse, blue, red, noise, level, log_contrast, noisiness, shimmer, count };

/// `log_contrast` is counted from this.
inline constexpr float usual_log_contrast = -3;
}  // namespace filter_plane

struct FilterLayout {
    static constexpr auto mark = "analyse.0.weight";  ///< a tensor that only this network has

    std::vector<int> widths;  ///< of the part that chooses the gains, at strides 2, 4 and so on

    static FilterLayout of(const Weights& weights);

    /// A picture's sides must be multiples of this.
    int largest_stride() const { return 1 << widths.size(); }
};

/// The sharpening filter. It takes N x H x W x `filter_plane::count`, and gives the change to luma and to the two
/// colour differences as N x 3 x H x W, in units of the local contrast.
///
/// The detail goes through a bank of filters and back, with no bias and no activation. A U-Net only chooses a gain from
/// 0 to 1 for each filter at each place. So each pixel of the change is a weighted sum of the pixels round it, and
/// where the picture is flat, or grey, it stays so.
Graph filter_graph(const FilterLayout& layout, const Shape& planes_shape);

}  // namespace unshimmer::network
