#pragma once

#include "lib/recognise/describe/feeding.hpp"
#include "lib/train/torch/tensors.hpp"

namespace unshimmer::train {

/// From one template's crop to another's, on the scale of `grid_sampler`, on which a picture spans -1 to 1.
cv::Matx23d between_templates(imaging::Template from, imaging::Template to);

/// `maps` at `side` x `side` places, each of which `to_maps` takes from its own place. Both are on that scale.
at::Tensor resampled(const at::Tensor& maps, const cv::Matx23d& to_maps, int side);

/// A recogniser's input for a batch of pictures on the FFHQ template.
at::Tensor chips_of(const at::Tensor& faces, const recognise::Feeding& feeding);

}  // namespace unshimmer::train
