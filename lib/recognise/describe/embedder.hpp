#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "lib/imaging/geometry.hpp"
#include "lib/network/run/backend.hpp"
#include "lib/recognise/describe/feeding.hpp"
#include "lib/recognise/signature.hpp"

namespace unshimmer::recognise {

inline constexpr auto default_recogniser = "range-1";

/// Turns faces into signatures, from any number of threads at once.
class Embedder {
public:
    static constexpr int faces_per_pass = 4;  ///< on a GPU, with dlib's network or ours

    /// A recogniser of any kind, once it is loaded.
    struct Model {
        Recogniser recogniser;
        Feeding feeding;
        network::Backend backend;
        std::vector<std::string> parts;                        ///< the models that it is made of
        std::function<cv::Mat(const cv::Mat& chip)> describe;  ///< gives a row of floats
    };

    /// `model` is a catalogue name or a path. `feeding` applies to an ONNX file only.
    Embedder(const std::string& model, network::Backend backend, const Feeding& feeding = {});

    network::Backend backend() const { return model_.backend; }
    const Recogniser& recogniser() const { return model_.recogniser; }
    const std::vector<std::string>& parts() const { return model_.parts; }

    /// The signature of the face at `landmarks` in a grey or RGB picture of any depth. The descriptor is the mean for
    /// the face and its mirror image. Throws if the network's output is not finite.
    Signature signature(const cv::Mat& picture, const imaging::Landmarks& landmarks) const;

private:
    Model model_;
};

/// The model that made a gallery or a calibration, if it is still where it was; or else the default.
std::string model_of(const Recogniser& maker);

}  // namespace unshimmer::recognise
