#pragma once

#include <cstdint>
#include <map>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

#include "lib/network/weights.hpp"

namespace unshimmer::train {

/// What a network is given, and what it should make of it. Pictures are RGB, of 8 bits or in floats from 0 to 1.
struct Sample {
    cv::Mat given;   ///< empty for a prior
    cv::Mat wanted;  ///< the clean picture, or a detector's targets
};

using Batch = std::vector<Sample>;

struct Step {
    std::int64_t index = 0;  ///< from 1
    double used = 0;         ///< the share of the budget
    double rate = 0;
    std::uint64_t seed = 0;  ///< for all that is random in this step
};

/// Losses or scores, by name.
using Figures = std::map<std::string, double>;

struct Review {
    Figures scores;
    cv::Mat sheet;  ///< CV_8UC3, RGB
};

/// One network's training. What it does next depends only on its `state` and on the arguments of `step`.
class Trainer {
public:
    virtual ~Trainer() = default;

    /// On a GPU this only queues the work.
    virtual void step(const Batch& batch, const Step& step) = 0;

    /// The mean of each weighted loss since the last call. It waits for the steps that are queued.
    virtual Figures take_losses() = 0;

    /// How the weights' moving average does on batches that it never learned from, of which there may be none.
    virtual Review review(std::span<const Batch> held_out) = 0;

    virtual network::Weights state() const = 0;

    /// Throws, naming the tensor, if `state` is that of other networks.
    virtual void restore(const network::Weights& state) = 0;

    /// The weights to use.
    virtual network::Weights result() const = 0;

    /// Such as "cuda, bf16".
    virtual std::string hardware() const = 0;
};

}  // namespace unshimmer::train
