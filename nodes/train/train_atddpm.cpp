#include "loss_network_params.hpp"
#include "sink.hpp"

namespace unshimmer::train {
namespace {

/// Trains AT-DDPM's denoiser to find each face's `clean` picture in noise, given its degraded `crop`.
///
/// `progressive` is the paper's way (Nair, Mei and Patel, section 3), within the one budget: the condition is first
/// zeros, then the clean picture shrunk and enlarged, and only then the crop. In that last stage a teacher, which is a
/// moving average that starts as the second stage's result, still sees the weak degradation and is distilled.
struct TrainAtddpm : Sink {
    static constexpr auto name = "train-atddpm";
    static constexpr auto help = "Trains AT-DDPM's denoiser, directly or in the paper's three stages.";
    static inline const DenoiserRecipe usual;

    SizeParam size;
    Param<double> perceptual{"perceptual", usual.perceptual, {0, 1000}, "the weight of the loss on VGG's features"};
    Param<double> lpips{"lpips", usual.lpips, {0, 1000}, "the weight of LPIPS, which costs more and does better"};
    Param<double> identity{"identity", usual.identity, {0, 1000}, "the weight of the loss on the recogniser's output"};
    Param<bool> progressive{"progressive", false, "learn to generate, then to enlarge, and then to restore"};
    Param<double> unconditional_share{"unconditional_share", 0.2, {0, 1}, "the first stage's share of the budget"};
    Param<double> upscaling_share{"upscaling_share", 0.2, {0, 1}, "the second stage's"};
    Param<int> weak_factor{"weak_factor", usual.weak_factor, {2, 16}, "how much the second stage enlarges"};
    Param<double> distillation{"distillation", usual.distillation, {0, 1000}, "the weight of the teacher's loss"};
    LossNetworkParams loss_networks;

    TrainAtddpm() : Sink({"atddpm", "faces", "crop", "clean"}) {}

    void setup(Call& call) {
        if (*unconditional_share + *upscaling_share >= 1) {
            throw std::invalid_argument("`unconditional_share` and `upscaling_share` leave nothing for the last stage");
        }
        begin(call,
              DenoiserRecipe{.size_px = size.px(),
                             .perceptual = perceptual,
                             .lpips = lpips,
                             .identity = identity,
                             .unconditional_share = progressive ? *unconditional_share : 0,
                             .upscaling_share = progressive ? *upscaling_share : 0,
                             .weak_factor = weak_factor,
                             .distillation = distillation,
                             .loss_networks = loss_networks.load({{"perceptual", perceptual}}, lpips, identity, call)},
              {});
    }
};

}  // namespace
UNSHIMMER_NODE(TrainAtddpm)
}  // namespace unshimmer::train
