#include "feed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace unshimmer::pairs {
namespace {

constexpr double usual_minutes = 30;

/// Whether a picture is the sheet of samples that some training left, which is not to be learned from.
bool is_sheet(const std::filesystem::path& picture) {
    return picture.extension() == ".png" && exists(train::checkpoint_path(picture));
}

}  // namespace

Feed::Feed(int usual_batch)
    : steps_("steps", std::nullopt, {1, 1e9}, "the budget, earlier runs included", "steps"),
      minutes_("minutes", std::nullopt, {1e-3, 1e6}, "the budget in place of `steps`; 30 if neither is set", "minutes"),
      batch_("batch", usual_batch, {1, 4096}, "how many examples make a step"),
      held_out_("held_out", 64, {0, 4096}, "how many are scored and never trained on; a sixth of the files at most"),
      memory_("memory", 2048, {0, 1e7}, "for decoded pictures; those that do not fit are read again each time", "MiB"),
      resume_("resume", false, "go on after the last step in the checkpoint of `output`"),
      output_("output", std::nullopt, "the weights that the training ends in", writes) {}

void Feed::setup() {
    if (*steps_ && *minutes_) throw std::runtime_error("the budget is `steps` or `minutes`; give only one of them");
    if (!resume_) return;
    if (!*output_) throw std::runtime_error("`resume` needs the `output` whose checkpoint to go on from");
    before_ = now_ = train::read_progress(**output_).value_or(train::Progress{});
}

std::vector<Value> Feed::clips(const std::string& folder) {
    return {Value::record({{"name", "training"}, {"kind", "training"}, {"path", folder}})};
}

void Feed::protect(const std::filesystem::path& input) const {
    if (!*output_) return;
    for (const auto& [extension, what] : {std::pair{".png", "sheet of samples"}, {".csv", "table of losses"}}) {
        std::error_code missing;
        if (!equivalent(input, std::filesystem::path(**output_).replace_extension(extension), missing)) continue;
        throw std::runtime_error(
            fmt::format("{}: is an input, and the {} would replace it; name another output", input.string(), what));
    }
}

std::vector<media::ClipFiles> Feed::pictures_in(const std::string& path, Call& call) const {
    protect(path);
    auto files = media::list_inputs({path}, false, [&](const std::string& message) { call.warn(message); });
    const std::size_t videos = std::erase_if(files, [](const media::ClipFiles& file) { return file.is_video(); });
    std::erase_if(files, [](const media::ClipFiles& file) { return is_sheet(file.path); });
    for (const media::ClipFiles& file : files) protect(file.path);
    if (files.empty()) throw std::runtime_error(path + ": there is no picture here, and videos are not trained on");
    if (videos > 0) call.warn(fmt::format("{}: videos are not trained on: {} skipped", path, videos));
    return files;
}

double Feed::used() const {
    if (*steps_) return static_cast<double>(now_.step) / static_cast<double>(**steps_);
    return now_.seconds / (60 * minutes_->value_or(usual_minutes));
}

void Feed::give_step(bool held_out, Call& call) const {
    call.set(step_, Value::record({{"index", held_out ? 0 : now_.step},
                                   {"used", held_out ? 0 : std::min(used(), 1.0)},
                                   {"seconds", now_.seconds},
                                   {"held_out", held_out}}));
}

std::vector<Sample> Feed::next(std::size_t held_out_examples, Call& call) {
    std::vector<Sample> samples;
    const std::int64_t batch = *batch_;
    const std::int64_t held_out_end = std::min<std::int64_t>((call.tick() + 1) * batch, held_out_examples);
    for (std::int64_t n = call.tick() * batch; n < held_out_end; ++n)
        samples.push_back({true, n, portable(mix_seed(0, n))});
    if (!samples.empty()) {
        give_step(true, call);
        return samples;
    }
    if (used() >= 1) return {};

    if (!began_) began_ = Clock::now();
    const double seconds = std::chrono::duration<double>(Clock::now() - *began_).count();
    now_ = {now_.step + 1, before_.seconds + seconds};
    give_step(false, call);

    const double steps_a_second = static_cast<double>(now_.step - before_.step) / std::max(seconds, 1.0);
    const double seconds_left = std::max(0.0, 60 * minutes_->value_or(usual_minutes) - now_.seconds);
    call.expect(call.tick() + 1 + (*steps_ ? **steps_ - now_.step : std::llround(steps_a_second * seconds_left)));

    for (std::int64_t n = (now_.step - 1) * batch; n < now_.step * batch; ++n)
        samples.push_back({false, n, portable(call.seed(n))});
    return samples;
}

}  // namespace unshimmer::pairs
