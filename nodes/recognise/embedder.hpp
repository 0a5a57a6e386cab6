#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

#include "nodes/imaging/geometry.hpp"
#include "nodes/network/network.hpp"
#include "nodes/recognise/signature.hpp"

namespace unshimmer::recognise {

inline constexpr auto default_recogniser = "dlib";
inline constexpr auto recogniser_help = "dlib, another name from `unshimmer model list`, or an ONNX file";

/// How a recogniser takes a face: cut out on a template, as (value from 0 to 255 - mean) * scale.
/// The defaults are ArcFace's.
struct Feeding {
    imaging::Template layout = imaging::Template::arcface;
    int side = 112;  ///< a model that fixes its own size overrides this
    double mean = 127.5;
    double scale = 1 / 127.5;
    bool bgr = false;
};

/// Turns faces into signatures, from any number of threads at once.
class Embedder {
public:
    /// `model` is a catalogue name or a path. `feeding` applies to an ONNX file only.
    Embedder(const std::string& model, network::Backend backend, const Feeding& feeding = {});

    const Recogniser& recogniser() const { return model_.recogniser; }

    /// The signature of the face at `landmarks` in a grey or RGB picture of any depth. Each descriptor is the mean for
    /// the face and its mirror image. Throws if the network's output is not finite.
    Signature signature(const cv::Mat& picture, const imaging::Landmarks& landmarks) const;

    /// The network's own output for CV_32FC3 RGB chips, from 0 to 1, that are already on its template.
    std::vector<std::vector<float>> describe(std::span<const cv::Mat> chips) const;

private:
    struct Model {
        Recogniser recogniser;
        Feeding feeding;
        int batch;
        network::Network network;
    };
    static Model load(const std::string& model, network::Backend backend, Feeding feeding);

    Model model_;
};

}  // namespace unshimmer::recognise
