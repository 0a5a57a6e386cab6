#include "lib/train/loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <opencv2/core.hpp>
#include <utility>

#include "lib/files/file.hpp"
#include "lib/media/picture/picture.hpp"

namespace unshimmer::train {

namespace {

using files::Existing;

constexpr int steps_per_row = 25;    // each row waits for the GPU
constexpr double divergence = 1000;  // times the first step's loss
constexpr double largest_fp16 = 65504;

std::string in_words(const Figures& figures) {
    std::string text;
    for (const auto& [name, value] : figures) text += fmt::format("{}{} {:.4g}", text.empty() ? "" : ", ", name, value);
    return text;
}

/// The name of a tensor that has a value which is not a number or is beyond the limit.
std::optional<std::string> out_of_range(const network::Weights& weights, double limit) {
    for (const auto& [name, tensor] : weights.tensors) {
        if (!cv::checkRange(tensor.row(), true, nullptr, -limit, limit)) return name;
    }
    return std::nullopt;
}

}  // namespace

double Schedule::rate(std::int64_t step, double used) const {
    const double rise = std::min(1.0, static_cast<double>(step) / std::max(warmup_steps, 1));
    const double fall = anneal_share > 0 ? std::min(1.0, 0.02 + std::max(0.0, 1 - used) / anneal_share) : 1;
    return peak * rise * fall;
}

TrainingLoop::TrainingLoop(Options options, const std::function<std::unique_ptr<Trainer>()>& make_trainer)
    : options_(std::move(options)) {
    if (options_.output.extension() != ".safetensors") {
        throw std::runtime_error(options_.output.string() + ": the weights' name must end in .safetensors");
    }
    const std::string checkpoint_name = checkpoint_path(options_.output).string();
    const auto checkpoint = options_.resume ? read_checkpoint(options_.output) : std::nullopt;
    const bool replaces = checkpoint || options_.overwrite;
    if (!replaces && std::filesystem::exists(checkpoint_name)) {
        throw std::runtime_error(checkpoint_name +
                                 ": an earlier training left this; --resume goes on, and --overwrite starts again");
    }
    for (const auto& path : {options_.output, checkpoint_path(options_.output), beside(".csv"), beside(".png")})
        files::check_output(path, replaces ? Existing::replace : Existing::refuse);

    trainer_ = make_trainer();
    if (!checkpoint) return;
    if (checkpoint->network != options_.network) {
        throw std::runtime_error(fmt::format("{}: is from training `{}`, not `{}`; name another output",
                                             checkpoint_name, checkpoint->network, options_.network));
    }
    try {
        trainer_->restore(checkpoint->state);
    } catch (const std::runtime_error& misfit) {
        throw std::runtime_error(fmt::format("{}; resume with the settings that it was made with", misfit.what()));
    }
    progress_ = saved_ = checkpoint->progress;
    logged_step_ = progress_.step;
    history_ = History(beside(".csv"), progress_.step);
}

void TrainingLoop::step(const Batch& batch, Progress reached, double used, std::uint64_t seed) {
    if (reached.step != progress_.step + 1) {
        throw std::runtime_error(
            fmt::format("step {} came where step {} was due; give the source the same `output` and `resume`",
                        reached.step, progress_.step + 1));
    }
    sound_ = false;
    rate_ = options_.schedule.rate(reached.step, used);
    trainer_->step(batch, {reached.step, used, rate_, seed});
    progress_ = reached;
    if (!first_loss_ || reached.step % steps_per_row == 0) log();

    const bool due = options_.review_steps > 0 ? reached.step % options_.review_steps == 0
                                               : reached.seconds - saved_.seconds >= options_.review_seconds;
    if (due && used < 1) review();
    sound_ = true;
}

void TrainingLoop::end(bool complete) {
    if (!sound_) return;
    // Also with no step taken, as a kill may have come between the last checkpoint and its weights.
    if (complete && progress_.step > 0) {
        review();
    } else if (progress_.step > saved_.step) {
        save();
    }
}

std::filesystem::path TrainingLoop::beside(const char* extension) const {
    return std::filesystem::path(options_.output).replace_extension(extension);
}

std::runtime_error TrainingLoop::diverged(const std::string& sign) const {
    const std::string kept = saved_.step > 0 ? fmt::format("{} still holds step {}, so resume",
                                                           checkpoint_path(options_.output).string(), saved_.step)
                                             : "nothing was saved, so start again";
    return std::runtime_error(fmt::format("the training diverged by step {}: {}; {} with a `rate` below {:g}",
                                          progress_.step, sign, kept, options_.schedule.peak));
}

void TrainingLoop::log() {
    if (std::exchange(logged_step_, progress_.step) == progress_.step) return;
    losses_ = trainer_->take_losses();
    double total = 0;
    for (const auto& [name, value] : losses_) total += std::abs(value);
    if (!first_loss_) first_loss_ = total;
    if (!std::isfinite(total) || total > divergence * std::max(1.0, *first_loss_)) {
        throw diverged("its losses are " + in_words(losses_));
    }
    history_.add(progress_.step, {{"seconds", progress_.seconds}, {"rate", rate_}});
    history_.add(progress_.step, losses_);
}

void TrainingLoop::save() {
    log();
    const network::Weights state = trainer_->state(), result = trainer_->result();
    for (const auto& name : {out_of_range(state, FLT_MAX), out_of_range(result, largest_fp16)}) {
        if (name) throw diverged(fmt::format("`{}` has grown out of range", *name));
    }
    write_checkpoint(options_.output, {options_.network, progress_, state});
    saved_ = progress_;
    files::write_file(options_.output, to_safetensors(result, network::Storage::fp16), Existing::replace);
    files::write_file(beside(".csv"), history_.csv(), Existing::replace);
}

void TrainingLoop::review() {
    log();
    const Review review = trainer_->review(held_out_);
    scores_ = review.scores;
    for (const auto& [name, score] : scores_) history_.add(progress_.step, {{"held_out_" + name, score}});
    save();
    if (!review.sheet.empty()) media::save_picture(beside(".png"), review.sheet, Existing::replace);
    if (!options_.tell) return;
    options_.tell(fmt::format("step {}: {}{}{}", progress_.step, losses_.empty() ? "done" : in_words(losses_),
                              scores_.empty() ? "" : "; held out: ", in_words(scores_)));
}

}  // namespace unshimmer::train
