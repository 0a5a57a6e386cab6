#pragma once

#include <unshimmer/plugin.hpp>

#include "lib/train/loop.hpp"
#include "lib/train/recipe.hpp"

namespace unshimmer::train {

/// What the `train-*` nodes share. Each tick is one batch, with a `step` record from the source, which owns the budget:
/// `index` from 1, the share of the budget `used`, and `seconds` so far; or `held_out`, for a batch that is only
/// scored.
class Sink {
public:
    static constexpr auto concurrency = Concurrency::serial;
    static constexpr bool blocking = true;

    struct Clip {};

    std::vector<bool> plan(const std::vector<Value>& clips, Call& call);
    static Clip open(Call&) { return {}; }
    void process(Clip&, Call& call);
    void close(Clip&, Call& call);
    Value finish(Call& call);

protected:
    /// How one kind of network differs.
    struct Kind {
        const char* network;
        const char* port;    ///< that of the samples, and its type
        const char* given;   ///< a sample's field for the network's input, or null
        const char* wanted;  ///< and for its answer
    };

    /// What the parameters of the same names default to.
    struct Optimising {
        bool muon = true;
        double muon_rate = 1e-3;
        double adam_rate = 2.5e-4;  ///< its steps are not bounded as a whole, so wide layers diverge sooner
        double averaging = 0.995;
    };

    explicit Sink(const Kind& kind);

    /// A node calls this from `setup`.
    void begin(Call& call, const Recipe& recipe, const Optimising& usual);

    /// Weights to build on, by a model's name or a path. Throws if the output would replace them.
    network::Weights read_weights(const std::string& model, Call& call) const;

private:
    Batch batch_of(const Value& samples) const;

    Kind kind_;
    Param<std::string> output_{"output", required,
                               "the .safetensors file for the weights; a .checkpoint, a .csv and a .png go beside it",
                               writes};
    Param<bool> overwrite_{"overwrite", false, "replace those files, if they are there"};
    Param<bool> resume_{"resume", false, "go on from the checkpoint, if it is there"};
    Param<std::optional<std::string>> start_{
        "start", std::nullopt, "weights to fine-tune, which also give the layout: a model's name, or a file"};
    Param<std::string> layout_{"layout", "default", one_of("default", "tiny"),
                               "the widths of a new network; `tiny` is for trying things out"};
    Param<std::optional<std::string>> optimiser_{"optimiser", std::nullopt, one_of("muon", "adam"),
                                                 "by default, the one that suits the network"};
    Param<std::optional<double>> rate_{
        "rate", std::nullopt, {0, 1000}, "the learning rate at its peak; by default, the one that suits the network"};
    Param<int> warmup_{"warmup", Schedule{}.warmup_steps, {0, 1e6}, "how long the rate takes to rise", "steps"};
    Param<double> anneal_{"anneal", Schedule{}.anneal_share, {0, 1}, "the share of the budget over which it falls"};
    Param<std::optional<double>> averaging_{
        "averaging", std::nullopt, {0, 1}, "what a step keeps of the moving average, which is the result"};
    Param<std::string> device_{"device", "auto", "`cpu`, `cuda` or `cuda:N`; `auto` is CUDA where libtorch has it"};
    Param<std::string> precision_{"precision", "auto", one_of("auto", "bf16", "fp32"),
                                  "the arithmetic of convolutions; `auto` is bf16 where the device has it"};
    Param<int> threads_{"threads", 0, {0, 1024}, "how many libtorch computes on; 0 is one for each core"};
    Param<double> review_minutes_{
        "review_minutes", 2.0, {0, 1e6}, "how often the held-out samples are scored and the files written", "min"};
    Param<int> review_steps_{"review_steps", 0, {0, 1e9}, "the same by count, unless it is 0", "steps"};
    Param<bool> quiet_{"quiet", false, "print no line at each review"};
    Input step_{"step", "step", needs("index", "used", "seconds", "held_out")};
    Input samples_;

    std::optional<TrainingLoop> loop_;
};

/// The parameter for the side of the pictures, which is a power of two.
class SizeParam {
public:
    int px() const;

private:
    Param<int> size_{"size", 128, {32, 512}, "the side of the pictures: 128, 256 or 512, or less to try things", "px"};
};

}  // namespace unshimmer::train
