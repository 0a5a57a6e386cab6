#pragma once

#include "lib/train/recipe.hpp"
#include "lib/train/torch/onnx_runner.hpp"

namespace unshimmer::train {

/// An ONNX recogniser, as our own learns from it.
class Teacher {
public:
    /// The middles of the cells of a student's map, in its chip's pixels.
    struct Cells {
        int count;  ///< across
        double first_px, stride_px;
    };

    struct Lesson {
        at::Tensor descriptors;        ///< of unit length
        std::vector<at::Tensor> maps;  ///< centred, and of unit variance
    };

    /// Throws if the model cannot run.
    Teacher(const LossNetworks::OnnxRecogniser& model, const Hardware& hardware);

    int length() const { return length_; }

    /// The channels of each of a lesson's maps. Those are the last residual sums at the network's two smallest sizes,
    /// the smaller first; a network of another kind has none.
    const std::vector<int>& widths() const { return widths_; }

    Lesson operator()(const at::Tensor& faces) const;

    /// One of a lesson's maps, at the places in the face where the student has its cells.
    at::Tensor seen_from(const at::Tensor& map, const Cells& cells) const;

private:
    OnnxRunner runner_;
    recognise::Feeding feeding_;
    std::vector<std::string> outputs_;  ///< the descriptor, and then the maps
    std::vector<int> widths_;
    int length_ = 0;
    bool on_host_;
};

}  // namespace unshimmer::train
