#pragma once

#include <unshimmer/call.hpp>

#include "nodes/train/recipe.hpp"

namespace unshimmer::train {

/// The parameters that name the frozen networks of the perceptual and the identity loss.
class JudgeParams {
public:
    /// Reads those whose losses have a weight. One that is missing is an error, which says how to do without it.
    Judges load(Figures on_vgg, double lpips, double identity, Call& call) const;

private:
    Judges::OnnxRecogniser onnx_recogniser(const std::filesystem::path& file) const;

    Param<std::string> vgg_{"vgg", "vgg16", "VGG-16, for the perceptual loss: a model's name, or a file"};
    Param<std::string> lpips_{"lpips_model", "lpips", "LPIPS's weights for VGG's channels: a model's name, or a file"};
    Param<std::string> recogniser_{"recogniser", "dlib",
                                   "for the identity loss: dlib, another model's name, or an ONNX file"};
    Param<std::string> template_{"recogniser_layout", "arcface", one_of("arcface", "dlib", "ffhq"),
                                 "as `layout` of `embed`"};
    Param<int> side_{"recogniser_side", recognise::Feeding{}.side, {16, 1024}, "as `side` of `embed`", "px"};
    Param<double> mean_{"recogniser_mean", recognise::Feeding{}.mean, {0, 255}, "as `mean` of `embed`"};
    Param<double> scale_{"recogniser_scale", recognise::Feeding{}.scale, {1e-4, 1}, "as `scale` of `embed`"};
    Param<bool> bgr_{"recogniser_bgr", false, "as `bgr` of `embed`"};
};

}  // namespace unshimmer::train
