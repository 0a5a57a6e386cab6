#pragma once

#include <filesystem>

#include "lib/train/trainer.hpp"

namespace unshimmer::train {

/// A training's table of losses and scores: a row for some of its steps, and a column for each figure.
class History {
public:
    History() = default;

    /// The rows of an earlier run's file, if it is there, up to the step that the training goes on from.
    History(const std::filesystem::path& csv, std::int64_t last_step);

    /// Adds to that step's row.
    void add(std::int64_t step, const Figures& figures);

    std::string csv() const;

private:
    std::vector<std::string> columns_;  ///< after `step`, in the order in which they first came
    std::map<std::int64_t, std::map<std::string, std::string>> rows_;
};

}  // namespace unshimmer::train
