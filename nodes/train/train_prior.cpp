#include "lib/network/models/resnet.hpp"
#include "sink.hpp"

namespace unshimmer::train {
namespace {

/// Trains an unconditional StyleGAN2 (Karras et al. 2020) on the `clean` picture of each face. The weights hold the
/// mapping network, the generator and the discriminator, and are what `prior` of `train-lttgan` takes.
struct TrainPrior : Sink {
    static constexpr auto name = "train-prior";
    static constexpr auto help = "Trains a StyleGAN2 to draw faces, as a prior for LTT-GAN.";

    SizeParam size;
    Param<double> r1{"r1", PriorRecipe{}.r1, {0, 1000}, "the weight of the penalty on the discriminator's gradient"};
    Param<double> augment{"augment",
                          0.5,
                          {0, 1},
                          "the chance of each change to a picture that the discriminator sees; raise it for few faces"};
    Param<std::optional<std::string>> features{
        "features", std::nullopt,
        "a ResNet for a second discriminator to look through, such as resnet18: a model's name, or a file"};

    TrainPrior() : Sink({"prior", "faces", nullptr, "clean"}) {}

    void setup(Call& call) {
        PriorRecipe recipe{size.px(), r1, augment};
        if (*features) recipe.features = folded_resnet(read_weights(**features, call));
        begin(call, recipe, {.muon_rate = 8e-4, .averaging = 0.998});
    }
};

}  // namespace
UNSHIMMER_NODE(TrainPrior)
}  // namespace unshimmer::train
