#pragma once

#include <map>
#include <string>

#include "lib/network/builder/graph.hpp"
#include "lib/network/weights.hpp"
#include "lib/train/torch/hardware.hpp"
#include "lib/train/trainer.hpp"

/// To libtorch's tensors and back. A batch of pictures is N x 3 x H x W, channels last, in fp32 from -1 to 1.
namespace unshimmer::train {

using Tensors = std::map<std::string, at::Tensor>;

/// A copy on the host, in fp32.
at::Tensor to_torch(const network::Tensor& tensor);
network::Tensor from_torch(const at::Tensor& tensor);

network::Shape shape_of(const at::Tensor& tensor);

/// The tensors that a graph names, for a network that never learns: its filters are cast here, once.
/// Throws, naming the tensor, if the weights do not fit.
Tensors frozen(const network::Graph& graph, const network::Weights& weights, const Hardware& hardware);

/// The tensor of that name, which must have that shape.
const network::Tensor& fitting(const network::Weights& weights, const std::string& name, const network::Shape& shape);

/// Those of the weights that a graph names, which must fit it.
network::Weights named_by(const network::Graph& graph, const network::Weights& weights);

/// One matrix from each sample, as N x rows x columns x channels. Throws if they differ in size or type.
at::Tensor stacked(const Batch& batch, cv::Mat Sample::* matrix, const Hardware& hardware);

/// One picture from each sample. Throws unless they are `size_px` square, if that is given.
at::Tensor pictures(const Batch& batch, cv::Mat Sample::* picture, const Hardware& hardware, int size_px = 0);

inline constexpr int sheet_columns = 12;

/// One CV_8UC3 picture, with a row for the first `sheet_columns` pictures of each batch.
cv::Mat sheet_of(const std::vector<at::Tensor>& rows);

}  // namespace unshimmer::train
