#include <fmt/format.h>

#include <optional>

#include "kit/networks.hpp"
#include "lib/restore/lttgan.hpp"
#include "model_pair.hpp"
#include "restoring.hpp"

namespace unshimmer::restore {
namespace {

/// Restores each crop with LTT-GAN. One pass gives 2^forks branches: `crop` becomes their mean, and `spread` says
/// where they disagree. `latent` is the generator's code, a row for each of its levels.
struct GanInvert {
    static constexpr auto name = "gan-invert";
    static constexpr auto help =
        "Restores each crop with LTT-GAN, which generates detail, and says where it is unsure.";

    static constexpr int shipped_forks = 3;

    Param<std::optional<std::string>> model{"model", std::nullopt,
                                            "the restorer's model: a name from `unshimmer model list`, or a "
                                            "safetensors file; if it is not set, lttgan restores video on a "
                                            "processor and lttgan-256 all else"};
    Param<std::optional<int>> forks{
        "forks",
        std::nullopt,
        {0, 5},
        "how many levels split in two: all that the model has if this is not set; with none there is no `spread`"};
    Param<bool> spread{"spread", true,
                       "give the `spread` of the branches, as a GPU always does; their mean alone is quicker"};
    Param<int> batch{"batch", 4, {1, 16}, "how many faces a GPU restores in one pass"};
    Restoring restoring{Restoring::unblurred_px};
    EachFace faces{needs("crop"), adds("generated", "spread", "branches", "latent")};

    ModelPair<LttGan> models;

    void setup(Call& call) {
        if (!*model && *forks > shipped_forks) {
            throw std::invalid_argument(
                fmt::format("forks: {} is outside the shipped models' 0 to {}", **forks, shipped_forks));
        }
        const network::Backend backend = network::backend_for(call, restoring.precision(), batch);
        models.setup(*model, "lttgan", call, [this, backend](const std::string& chosen, Call& loading) {
            LttGan gan(network::find_model(chosen), *forks, backend, {wanted(backend), batch});
            network::note_model(loading, chosen, gan.backend());
            return gan;
        });
    }

    LttGan::Wanted wanted(network::Backend backend) const {
        if (restoring.gives_branches()) return LttGan::Wanted::branches;
        return spread || backend.on_gpu() ? LttGan::Wanted::spread : LttGan::Wanted::mean;
    }

    Face process(const Face& face, Call& call) const {
        const auto tracing = network::trace_passes(call);
        const LttGan& gan = models.suited_to(face, call);
        LttGan::Inversion inversion;
        const Face restored = restoring.apply(face, gan.size(), [&](const cv::Mat& degraded) {
            inversion = gan.invert(degraded);
            return inversion.estimate;
        });
        return restored.with("latent", inversion.latent);
    }
};

}  // namespace

UNSHIMMER_NODE(GanInvert)

}  // namespace unshimmer::restore
