#include "sink.hpp"

namespace unshimmer::train {
namespace {

/// Trains the sharpening filter on fused bursts. Each has the `planes` that the network is shown, and the `change` to
/// luma and colour that would make it the clean picture.
struct TrainFilter : Sink {
    static constexpr auto name = "train-filter";
    static constexpr auto help = "Trains the filter that sharpens fused pictures.";

    TrainFilter() : Sink({"filter", "bursts", "planes", "change"}) {}

    void setup(Call& call) { begin(call, FilterRecipe{}, {.muon_rate = 7e-4, .averaging = 0.997}); }
};

}  // namespace
UNSHIMMER_NODE(TrainFilter)
}  // namespace unshimmer::train
