#include "kit/networks.hpp"
#include "loss_network_params.hpp"
#include "sink.hpp"

namespace unshimmer::train {
namespace {

/// Teaches our recogniser to give, for each face's degraded `crop`, what a teacher gives for its `clean` picture. A
/// face whose `clean` is black is nobody. `start` is dlib's network, or an earlier result.
struct TrainRecogniser : Sink {
    static constexpr auto name = "train-recogniser";
    static constexpr auto help = "Teaches a recogniser for spoiled faces from any ONNX recogniser.";

    Param<std::string> teacher{"teacher", "mbf", "the recogniser to learn from: a model's name, or an ONNX file"};
    recognise::FeedingParams feeding{"teacher_"};
    Param<double> hints{"hints",
                        0.3,
                        {0, 1000},
                        "the weight of the loss on the teacher's inner maps, which falls as the budget is used"};
    Param<double> contrast{
        "contrast", 0.015, {0, 1000}, "the weight of the loss for telling a face from the latest others"};
    Param<double> join{"join",
                       0.6,
                       {0, 100},
                       "the weight with which dlib's own descriptor follows the result's, in use; 0 leaves it out"};
    Param<int> survey{"survey",
                      2048,
                      {1, 1e6},
                      "how many faces are measured before any is learned from; a tenth of the budget at most"};

    TrainRecogniser() : Sink({"recogniser", "faces", "crop", "clean"}) {}

    void setup(Call& call) {
        const RecogniserRecipe recipe{onnx_recogniser(network::noted_model(call, teacher), *feeding), hints, contrast,
                                      join, survey};
        begin(call, recipe, {.muon_rate = 2.5e-3, .averaging = 0.993});
    }
};

}  // namespace
UNSHIMMER_NODE(TrainRecogniser)
}  // namespace unshimmer::train
