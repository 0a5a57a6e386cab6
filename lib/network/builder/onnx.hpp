#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lib/network/builder/graph.hpp"
#include "lib/network/weights.hpp"

namespace onnx {
class ModelProto;
}

namespace unshimmer::network {

enum class Dialect {
    standard,  ///< operator set 13
    int8,      ///< the same, with those convolutions quantised whose ranges the weights give
    dnn_cuda   ///< only what cv::dnn can keep on a GPU, with a layer of its own that no other runtime reads
};

/// A model in ONNX's form: a user's file, or a built graph lowered with its weights. Copies share the model.
class OnnxModel {
public:
    struct Port {
        std::string name;
        Shape shape;  ///< a side that the model leaves open is -1

        /// The shape that suits both this port and `wanted`, if there is one. Sides that both leave open are `side`.
        std::optional<Shape> fitted(const Shape& wanted, int side = 1) const;
    };

    /// A user's file, as `read_onnx_file` gives it. Throws, with the path and the cause, if it is not an ONNX model
    /// that holds its own weights.
    explicit OnnxModel(const std::filesystem::path& path);

    /// Lowers a graph, with its constants folded.
    OnnxModel(const Graph& graph, const Weights& weights, Dialect dialect = Dialect::standard);

    /// What messages call it.
    const std::string& source() const { return source_; }
    const std::vector<Port>& inputs() const { return inputs_; }
    const std::vector<Port>& outputs() const { return outputs_; }

    /// For messages: "takes `input` (1 x 3 x 512 x 512) and gives `output` (1 x 3 x 512 x 512)".
    std::string signature() const;

    /// The file's bytes.
    std::string bytes() const;

    /// The same with the inputs' shapes fixed as these, which cv::dnn needs to work out the rest.
    std::string bytes(const std::vector<Shape>& input_shapes) const;

private:
    OnnxModel(std::string source, std::shared_ptr<const onnx::ModelProto> model);

    std::string source_;
    std::shared_ptr<const onnx::ModelProto> model_;
    std::vector<Port> inputs_, outputs_;
};

}  // namespace unshimmer::network
