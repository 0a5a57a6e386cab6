#include <optional>

#include "nodes/network/note.hpp"
#include "nodes/restore/lttgan.hpp"
#include "nodes/restore/restoring.hpp"

namespace unshimmer::restore {
namespace {

/// Restores each crop with LTT-GAN. One pass gives 2^forks branches: `crop` becomes their mean, and `spread` says
/// where they disagree. `latent` is the generator's code, a row for each of its levels.
struct GanInvert {
    static constexpr auto name = "gan-invert";
    static constexpr auto help =
        "Restores each crop with LTT-GAN, which generates detail, and says where it is unsure.";

    Param<std::string> model{"model", "lttgan", "a name from `unshimmer model list`, or a safetensors file"};
    Param<std::optional<int>> forks{
        "forks",
        std::nullopt,
        {0, 5},
        "how many levels split in two, by default all that the model has; with none there is no `spread`"};
    Param<int> batch{"batch", 4, {1, 16}, "how many faces a GPU restores in one pass"};
    Restoring restoring;
    EachFace faces{needs("crop"), adds("generated", "spread", "branches", "latent")};

    std::optional<LttGan> gan;

    void setup(Call& call) {
        gan.emplace(network::find_model(model), *forks, network::backend_for(call, restoring.precision(), batch),
                    LttGan::Passes{restoring.gives_branches(), batch});
        network::note_model(call, model, gan->backend());
    }

    Face process(const Face& face, Call& call) const {
        const auto tracing = network::trace_passes(call);
        LttGan::Inversion inversion;
        const Face restored = restoring.apply(face, gan->size(), [&](const cv::Mat& degraded) {
            inversion = gan->invert(degraded);
            return inversion.estimate;
        });
        return restored.with("latent", inversion.latent);
    }
};

}  // namespace

UNSHIMMER_NODE(GanInvert)

}  // namespace unshimmer::restore
