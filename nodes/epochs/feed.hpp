#pragma once

#include <chrono>
#include <optional>
#include <unshimmer/call.hpp>

#include "lib/media/inputs.hpp"
#include "lib/pairs/epochs.hpp"
#include "lib/train/checkpoint.hpp"

namespace unshimmer::pairs {

/// One example's turn.
struct Sample {
    bool held_out;
    std::int64_t number;  ///< among the held-out examples, or else in the whole training; from 0
    std::uint64_t seed;   ///< of all that is done to it. A held-out example's is the same in every run
};

/// Whose turns these are.
template <class Example>
std::vector<const Example*> examples_for(const std::vector<Sample>& samples, const std::vector<Example>& trained,
                                         const std::vector<Example>& held_out, Epochs& epochs) {
    std::vector<const Example*> chosen;
    chosen.reserve(samples.size());
    for (const Sample& sample : samples)
        chosen.push_back(sample.held_out ? &held_out[sample.number] : &trained[epochs.at(sample.number)]);
    return chosen;
}

/// A number on an edge is a double, which holds 53 bits.
inline std::uint64_t portable(std::uint64_t seed) { return seed >> 11U; }

/// What every source of a training has: the budget, the place to go on from, and the output `step`. A training is one
/// clip with a batch on each tick: first the held-out examples, and then the steps.
class Feed {
public:
    explicit Feed(int usual_batch);

    /// Checks the budget, and finds where a resumed training goes on.
    void setup();

    /// The one clip, whose name is the same wherever the folder lies, as the seeds come from it.
    static std::vector<Value> clips(const std::string& folder);

    /// Throws if the training's sheet of samples or table of losses would replace this file.
    void protect(const std::filesystem::path& input) const;

    /// The pictures of a folder or a list, each protected. Throws if there is none.
    std::vector<media::ClipFiles> pictures_in(const std::string& path, Call& call) const;

    std::size_t most_held_out() const { return *held_out_; }
    std::size_t memory_bytes() const { return static_cast<std::size_t>(*memory_) << 20U; }

    /// Sets `step` and gives the tick's samples, or none once the budget is spent.
    std::vector<Sample> next(std::size_t held_out_examples, Call& call);

private:
    using Clock = std::chrono::steady_clock;

    /// The share of the budget that has been spent.
    double used() const;
    void give_step(bool held_out, Call& call) const;

    Param<std::optional<std::int64_t>> steps_;
    Param<std::optional<double>> minutes_;
    Param<int> batch_, held_out_, memory_;
    Param<bool> resume_;
    Param<std::optional<std::string>> output_;
    Output step_{"step", "step", adds("index", "used", "seconds", "held_out")};

    train::Progress before_, now_;
    std::optional<Clock::time_point> began_;
};

}  // namespace unshimmer::pairs
