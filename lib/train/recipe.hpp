#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "lib/network/models/untrained.hpp"
#include "lib/recognise/describe/feeding.hpp"
#include "lib/train/onnx_program.hpp"
#include "lib/train/trainer.hpp"

/// All that decides what a trainer does, besides its samples. The nodes' declarations say what each field means.
namespace unshimmer::train {

/// What holds for every network.
struct Basics {
    std::optional<network::Weights> start;  ///< these also give the layout
    network::Build build = network::Build::standard;
    bool muon = true;
    double averaging = 0.995;
    std::string device = "auto";
    std::string precision = "auto";
    int threads = 0;
    std::uint64_t seed = 0;  ///< of the first weights, and of the noise in reviews
};

/// The frozen networks behind some losses. Each is there if its loss is on.
struct LossNetworks {
    struct OnnxRecogniser {
        OnnxProgram program;
        recognise::Feeding feeding;
    };

    using Recogniser = std::variant<network::Weights, OnnxRecogniser>;  ///< dlib's, or a user's

    std::optional<network::Weights> vgg;
    std::optional<network::Weights> lpips;  ///< its weights for VGG's channels
    std::optional<Recogniser> recogniser;
};

struct PriorRecipe {
    int size_px = 128;
    double r1 = 10;
    double augment = 0;
    std::optional<network::Weights> features;  ///< a folded ResNet
};

struct LttGanRecipe {
    enum class Distance { spcx, contextual, l2 };
    struct Losses {
        double pixel = 1, contextual = 0.01, identity = 0.12, perceptual = 0.12, lpips = 0, gram = 0;
        double adversarial = 0.03, adversarial_from = 0;
    };

    int size_px = 128;
    std::optional<int> forks;
    std::optional<network::Weights> prior;
    Losses losses;
    bool every_branch = false;  ///< or else two opposite branches, whose mean takes all but the pixel loss
    Distance distance = Distance::spcx;
    int tile_px = 8;
    double r1 = PriorRecipe{}.r1;
    LossNetworks loss_networks;
};

struct DenoiserRecipe {
    int size_px = 128;
    double perceptual = 0.05, lpips = 0, identity = 0.05;
    double unconditional_share = 0, upscaling_share = 0;  ///< of the budget; with neither, training is direct
    int weak_factor = 8;
    double distillation = 0.01;
    LossNetworks loss_networks;
};

struct DetectorRecipe {};

struct FilterRecipe {};

struct RecogniserRecipe {
    LossNetworks::OnnxRecogniser teacher;
    double hints, contrast, join;
    int survey_faces;
};

using Recipe = std::variant<PriorRecipe, LttGanRecipe, DenoiserRecipe, DetectorRecipe, FilterRecipe, RecogniserRecipe>;

/// A trainer from the library on libtorch in that folder, which is loaded only now. Throws, with the way out, if this
/// build has none.
std::unique_ptr<Trainer> load_trainer(const std::filesystem::path& folder, const Basics& basics, const Recipe& recipe);

/// The one function that the library on libtorch exports.
extern "C" __attribute__((visibility("default"))) void unshimmer_make_trainer(const Basics& basics,
                                                                              const Recipe& recipe,
                                                                              std::unique_ptr<Trainer>& made);

}  // namespace unshimmer::train
