#pragma once

#include <functional>
#include <memory>

#include "lib/train/checkpoint.hpp"
#include "lib/train/history.hpp"

namespace unshimmer::train {

/// The learning rate: it rises evenly at first, and falls evenly to 2 % over the last part of the budget.
struct Schedule {
    double peak = 1e-3;
    int warmup_steps = 100;
    double anneal_share = 0.7;

    double rate(std::int64_t step, double used) const;
};

/// One unbroken stretch of a training. It takes the steps, watches the losses, and keeps the training's files.
class TrainingLoop {
public:
    struct Options {
        std::string network;
        std::filesystem::path output;
        bool resume = false;
        bool overwrite = false;
        Schedule schedule;
        double review_seconds = 120;
        std::int64_t review_steps = 0;                 ///< 0 leaves it to the clock
        std::function<void(const std::string&)> tell;  ///< gets a line at each review; may be empty
    };

    /// Throws, having written nothing, if a file is in the way or the checkpoint does not fit the trainer.
    TrainingLoop(Options options, const std::function<std::unique_ptr<Trainer>()>& make_trainer);

    void hold_out(Batch batch) { held_out_.push_back(std::move(batch)); }

    /// Takes the step that leads to `reached`, and reviews if that is due. Throws if the losses have diverged; from
    /// then on the files stay as they are.
    void step(const Batch& batch, Progress reached, double used, std::uint64_t seed);

    /// Saves what has not been, with a last review if the training is `complete`.
    void end(bool complete);

    const Trainer& trainer() const { return *trainer_; }
    const Progress& progress() const { return progress_; }
    const Figures& losses() const { return losses_; }
    const Figures& scores() const { return scores_; }

private:
    std::filesystem::path beside(const char* extension) const;
    std::runtime_error diverged(const std::string& sign) const;
    void log();
    void save();
    void review();

    Options options_;
    std::unique_ptr<Trainer> trainer_;
    std::vector<Batch> held_out_;
    History history_;
    Progress progress_, saved_;
    std::int64_t logged_step_ = 0;
    double rate_ = 0;
    std::optional<double> first_loss_;
    Figures losses_, scores_;
    bool sound_ = true;  ///< false once a step has thrown
};

}  // namespace unshimmer::train
