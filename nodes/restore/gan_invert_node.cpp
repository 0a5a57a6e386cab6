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
    Param<int> forks{"forks", 3, {0, 3}, "how many levels split in two; with none there is no `spread`"};
    Restoring restoring;
    EachFace faces{needs("crop"), adds("generated", "spread", "branches", "latent")};

    std::optional<LttGan> gan;

    void setup(Call& call) {
        gan.emplace(network::find_model(model), forks, restoring.backend());
        network::note_model(call, model, restoring.backend());
    }

    Face process(const Face& face) const {
        LttGan::Inversion inversion;
        const Face restored = restoring.apply(face, gan->size(), [&](const cv::Mat& degraded) {
            inversion = gan->invert(degraded);
            return inversion.branches;
        });
        return restored.with("latent", inversion.latent);
    }
};

}  // namespace

UNSHIMMER_NODE(GanInvert)

}  // namespace unshimmer::restore
