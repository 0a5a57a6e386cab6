#pragma once

#include <onnx/onnx_pb.h>

#include <filesystem>

namespace unshimmer::network {

/// A user's ONNX file, changed so that every input and output holds floats and equal inputs give equal outputs.
/// Throws, with the path and the cause, if the file is not an ONNX model that holds its own weights.
onnx::ModelProto read_onnx_file(const std::filesystem::path& path);

}  // namespace unshimmer::network
