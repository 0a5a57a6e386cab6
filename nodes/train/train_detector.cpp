#include "sink.hpp"

namespace unshimmer::train {
namespace {

/// Trains the face detector on scenes. Each has an `image`, whose sides are multiples of 32, and `targets`: a row of
/// floats for each cell of each stride, as detector_targets.hpp lays out.
struct TrainDetector : Sink {
    static constexpr auto name = "train-detector";
    static constexpr auto help = "Trains the face detector.";

    TrainDetector() : Sink({"detector", "scenes", "image", "targets"}) {}

    void setup(Call& call) { begin(call, DetectorRecipe{}, {.muon_rate = 1.5e-3, .averaging = 0.998}); }
};

}  // namespace
UNSHIMMER_NODE(TrainDetector)
}  // namespace unshimmer::train
