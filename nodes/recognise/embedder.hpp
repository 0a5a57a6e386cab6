#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

#include "nodes/imaging/geometry.hpp"
#include "nodes/network/network.hpp"
#include "nodes/recognise/feeding.hpp"
#include "nodes/recognise/signature.hpp"

namespace unshimmer::recognise {

inline constexpr auto default_recogniser = "dlib";
inline constexpr auto recogniser_help = "dlib, another name from `unshimmer model list`, or an ONNX file";

/// Turns faces into signatures, from any number of threads at once.
class Embedder {
public:
    static constexpr int faces_per_pass = 4;  ///< on a GPU, with dlib's network

    /// `model` is a catalogue name or a path. `feeding` applies to an ONNX file only.
    Embedder(const std::string& model, network::Backend backend, const Feeding& feeding = {});

    network::Backend backend() const { return model_.network.backend(); }
    const Recogniser& recogniser() const { return model_.recogniser; }

    /// The signature of the face at `landmarks` in a grey or RGB picture of any depth. The descriptor is the mean for
    /// the face and its mirror image. Throws if the network's output is not finite.
    Signature signature(const cv::Mat& picture, const imaging::Landmarks& landmarks) const;

private:
    struct Model {
        Recogniser recogniser;
        Feeding feeding;
        network::Network network;
        cv::Mat head_weight, head_bias;  ///< of an affine map on the network's output, if there is one
    };
    static Model load(const std::string& model, network::Backend backend, Feeding feeding);

    /// A row for each chip.
    cv::Mat outputs_for(std::span<const cv::Mat> chips) const;
    std::vector<float> plain_descriptor(const cv::Mat& chip) const;
    std::vector<float> headed_descriptor(const cv::Mat& chip, double eye_distance_px) const;

    Model model_;
};

}  // namespace unshimmer::recognise
