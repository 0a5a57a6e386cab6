#include "lib/fusion/key_frames.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lib/fusion/flow.hpp"
#include "lib/imaging/geometry.hpp"

namespace unshimmer::fusion {
namespace {

/// Whether any part of a face, from the brows to the mouth, would be mostly the unfused frame.
bool leaves_features_raw(const Tween& tween) {
    const cv::Mat& own = tween.own.weight;
    const cv::Mat features =
        own(cv::Range(own.rows * 3 / 8, own.rows * 13 / 16 + 1), cv::Range(own.cols * 5 / 16, own.cols * 11 / 16 + 1));
    return cv::norm(features, cv::NORM_INF) > 0.5;
}

/// What fusing a key found of one frame in its burst.
struct Link {
    cv::Mat flow;       ///< into the frame, from the key's result
    cv::Mat agreement;  ///< on the cells of the key's result
    cv::Mat steady;     ///< into the frame, from the frame's own result
};

/// The frame's own result is in its own `view`, and undoes the air's warp but not the movement of things.
std::optional<Link> link_of(const KeyFrames::Key& key, std::int64_t tick, const cv::Matx23d& view, cv::Size size,
                            cv::Size cells) {
    const auto found = std::ranges::find(key.ticks, tick);
    if (found == key.ticks.end()) return {};
    const std::size_t index = found - key.ticks.begin();
    const cv::Mat flow = spread_over(key.registration.flows[index], cells);
    const cv::Mat agreement = cv::min(spread_over(key.registration.agreement[index], cells), 1);
    const cv::Mat camera = flow_of(key.views[index], size, cells);
    const cv::Mat air = filled(flow - camera, agreement.mul(spread_over(key.registration.stillness, cells)));
    const cv::Mat to_key_view = flow_of(imaging::compose(imaging::inverse(key.views[index]), view), size, cells);
    const cv::Mat unseen = 1 - inside(flow);  // past the frame's edge, there is nothing to disagree with
    return Link{flow, cv::max(agreement, unseen), chained(camera + air, to_key_view)};
}

/// Its weight is how far the key shows what the frame does.
Tween::Part part_of(std::int64_t key_tick, const Link& link, const cv::Mat& steady) {
    const cv::Mat flow = remainder(steady, link.flow);
    return {key_tick, flow, moved(link.agreement, flow, flow.size()).mul(inside(flow))};
}

Tween tween_of(std::int64_t tick, std::int64_t before, const Link& of_before, std::int64_t after,
               const Link& of_after) {
    constexpr double rounding = 1e-4;
    const double progress = double(tick - before) / double(after - before);
    const cv::Mat steady = of_before.steady * (1 - progress) + of_after.steady * progress;
    Tween tween{part_of(before, of_before, steady), part_of(after, of_after, steady), {tick, steady}};

    cv::Mat &earlier = tween.before.weight, &later = tween.after.weight;
    const cv::Mat shown = cv::max(earlier, later), scale = shown / (earlier * (1 - progress) + later * progress + 1e-9);
    tween.own.weight = cv::max(1 - rounding - shown, 0);
    earlier = earlier.mul(scale, 1 - progress);
    later = later.mul(scale, progress);
    return tween;
}

}  // namespace

void Burst::add(std::int64_t tick, Exposure exposure, bool is_generated, bool is_anchor) {
    if (is_anchor) anchor = exposures.size();
    ticks.push_back(tick);
    exposures.push_back(std::move(exposure));
    generated = generated || is_generated;
}

std::optional<Tween> KeyFrames::tween(std::int64_t tick, const BurstAt& burst_at) {
    while (keys_.size() > 1 && std::next(keys_.begin())->first <= tick) keys_.erase(keys_.begin());
    if (keys_.empty() || keys_.begin()->first == tick) return {};

    // The next key is the furthest frame that this one has fused, within reach.
    const auto& [before, earlier] = *keys_.begin();
    const std::int64_t after = keys_.size() > 1 ? std::next(keys_.begin())->first
                                                : *std::prev(std::ranges::upper_bound(earlier.ticks, before + every_));
    if (after <= tick) return {};
    const Key& later = key(after, burst_at);
    if (earlier.ticks.size() == 1 || later.ticks.size() == 1) return {};

    const Burst burst = burst_at(tick);
    const Exposure& own = burst.exposures[burst.anchor];
    const cv::Size cells = earlier.registration.stillness.size();
    const std::optional<Link> of_before = link_of(earlier, tick, own.view, own.size(), cells);
    const std::optional<Link> of_after = link_of(later, tick, own.view, own.size(), cells);
    if (!of_before || !of_after) return {};

    Tween tween = tween_of(tick, before, *of_before, after, *of_after);
    if (subject_ == Subject::face && leaves_features_raw(tween)) return {};
    return tween;
}

const KeyFrames::Key& KeyFrames::key(std::int64_t tick, const BurstAt& burst_at) {
    if (const auto found = keys_.find(tick); found != keys_.end()) return found->second;
    const Burst burst = burst_at(tick);
    Key key{.fused = {.used = {burst.anchor}}, .generated = burst.generated, .ticks = burst.ticks};
    for (const Exposure& exposure : burst.exposures) key.views.push_back(exposure.view);
    if (burst.exposures.size() > 1) {
        key.registration = register_burst(burst.exposures, burst.anchor, Effort::video, subject_);
        key.fused = fuse(burst.exposures, burst.anchor, key.registration);
    }
    return keys_.emplace(tick, std::move(key)).first->second;
}

}  // namespace unshimmer::fusion
