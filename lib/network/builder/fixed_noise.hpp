#pragma once

#include <onnx/onnx_pb.h>

#include <opencv2/core.hpp>

namespace unshimmer::network {

/// Replaces each node that draws normal or uniform noise, as StyleGAN's layers do, with one draw from `random`. Fresh
/// noise would make video flicker, and no run could be replayed. Graphs within this one are left as they are.
void fix_noise(onnx::GraphProto& graph, cv::RNG& random);

}  // namespace unshimmer::network
