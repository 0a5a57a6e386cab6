#pragma once

#include <unshimmer/call.hpp>

#include "kit/feeding_params.hpp"
#include "lib/train/recipe.hpp"

namespace unshimmer::train {

/// Throws, with what was expected, if the file is not a recogniser.
LossNetworks::OnnxRecogniser onnx_recogniser(const std::filesystem::path& file, recognise::Feeding feeding);

/// The parameters that name the frozen networks of the perceptual and the identity loss.
class LossNetworkParams {
public:
    /// Reads those whose losses have a weight. One that is missing is an error, which says how to do without it.
    LossNetworks load(Figures on_vgg, double lpips, double identity, Call& call) const;

private:
    Param<std::string> vgg_{"vgg", "vgg16", "VGG-16, for the perceptual loss: a model's name, or a file"};
    Param<std::string> lpips_{"lpips_model", "lpips", "LPIPS's weights for VGG's channels: a model's name, or a file"};
    Param<std::string> recogniser_{"recogniser", "dlib",
                                   "for the identity loss: dlib, another model's name, or an ONNX file"};
    recognise::FeedingParams feeding_{"recogniser_"};
};

}  // namespace unshimmer::train
