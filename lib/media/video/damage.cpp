#include "lib/media/video/damage.hpp"

#include <fmt/format.h>

namespace unshimmer::media {

namespace {

/// A decoder meets a fault a few frames before it shows the frame concerned.
constexpr int reordered_frames = 4;
constexpr int most_listed = 50;

}  // namespace

void DamageLog::fault(const std::string& cause) {
    if (!stretch_) stretch_ = {now_, cause};
    stretch_->clean_frames = 0;
}

void DamageLog::frame(std::int64_t index, double time_s) {
    now_ = {index, time_s};
    if (stretch_ && ++stretch_->clean_frames > reordered_frames) {
        report(fmt::format("frame {} ({:.2f} s)", index, time_s));
    }
}

void DamageLog::finish() {
    if (stretch_) report(fmt::format("the last that decodes, frame {} ({:.2f} s)", now_.frame, now_.time_s));
    if (stretches_ > most_listed)
        report_(fmt::format("{}: damaged in {} more places", name_, stretches_ - most_listed));
    if (stretches_ == 0 && !unplaced_cause_.empty()) {
        report_(fmt::format("{}: damaged, and decodes to frame {} ({:.2f} s): {}", name_, now_.frame, now_.time_s,
                            unplaced_cause_));
    }
}

void DamageLog::report(const std::string& extent) {
    if (++stretches_ <= most_listed) {
        report_(fmt::format("{}: damaged between frame {} ({:.2f} s) and {}: {}", name_, stretch_->from.frame,
                            stretch_->from.time_s, extent, stretch_->cause));
    }
    stretch_.reset();
}

}  // namespace unshimmer::media
