#include "kit/networks.hpp"
#include "lib/restore/denoiser.hpp"
#include "model_pair.hpp"
#include "restoring.hpp"

namespace unshimmer::restore {
namespace {

/// Restores each crop with AT-DDPM: `crop` becomes the mean of several samples, and `spread` says where they disagree.
/// Every face of a track draws the same noise, so the noise itself cannot flicker.
struct DiffusionRestore {
    static constexpr auto name = "diffusion-restore";
    static constexpr auto help = "Restores each crop with AT-DDPM's sampler, which generates detail.";

    Param<std::optional<std::string>> model{
        "model", std::nullopt,
        "a name from `unshimmer model list`, a safetensors file, or an ONNX file with the "
        "signature of AT-DDPM's authors; if it is not set, atddpm restores video on a processor and atddpm-256 all "
        "else"};
    Param<std::string> sampler{"sampler", "ancestral", one_of("ancestral", "deterministic"),
                               "ancestral is the paper's, and adds noise at each step; deterministic is DDIM"};
    Param<int> steps{"steps", 4, {2, training_timesteps}, "how many evenly spaced timesteps the process has"};
    Param<std::optional<int>> start_step{"start_step",
                                         std::nullopt,
                                         {1, training_timesteps},
                                         "how many of them are run, starting from the noised input: three quarters "
                                         "if this is not set, and `steps` to start from pure noise"};
    Param<int> samples{"samples", 4, {1, 64}, "how many samples are averaged; with one there is no `spread`"};
    Restoring restoring{Restoring::unblurred_px};
    EachFace faces{needs("crop"), adds("generated", "spread", "branches")};

    std::vector<Step> kept_steps;
    ModelPair<Denoiser> models;

    void setup(Call& call) {
        kept_steps = schedule(steps, start_step->value_or(steps * 3 / 4));
        const network::Backend backend = network::backend_for(call, restoring.precision());
        models.setup(*model, "atddpm", call, [this, backend](const std::string& chosen, Call& loading) {
            Denoiser denoiser = load_denoiser(network::find_model(chosen), backend, samples);
            network::note_model(loading, chosen, backend, denoiser.backend);
            return denoiser;
        });
    }

    Face process(const Face& face, Call& call) const {
        const auto tracing = network::trace_passes(call);
        const Denoiser& denoiser = models.suited_to(face, call);
        const Denoise unless_stopped = [&](const auto&... arguments) {
            if (call.cancelled()) throw std::runtime_error("the run was stopped");
            return denoiser.denoise(arguments...);
        };
        const Sampler kind = *sampler == "ancestral" ? Sampler::ancestral : Sampler::deterministic;
        const std::uint64_t seed = call.seed(face.get_or("track", 0));
        return restoring.apply(face, denoiser.size, [&](const cv::Mat& degraded) {
            return estimate_of(sample_faces(unless_stopped, degraded, kept_steps, kind, samples, seed, denoiser.batch));
        });
    }
};

}  // namespace

UNSHIMMER_NODE(DiffusionRestore)

}  // namespace unshimmer::restore
