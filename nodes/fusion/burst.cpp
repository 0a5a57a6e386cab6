#include "burst.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <utility>

#include "lib/fusion/fusion.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"

namespace unshimmer::fusion {
namespace {

/// What one still takes, unless the user says how many frames.
constexpr std::size_t most_frames = 64, least_frames = 16, most_pixels = 1U << 22U;

/// Fewer are a blink or a lost face, and no pose.
constexpr std::size_t least_frames_in_pose = 4;

/// Gathers exposures in the order of filming, and fuses them round one.
class Burst {
public:
    void add(Exposure exposure, bool generated, bool is_anchor) {
        if (is_anchor) anchor_ = exposures_.size();
        exposures_.push_back(std::move(exposure));
        generated_ = generated_ || generated;
    }

    Fused fuse(Effort effort) const {
        return exposures_.size() > 1 ? fusion::fuse(exposures_, anchor_, effort) : Fused{.used = {anchor_}};
    }

    /// The anchor's face, with the result in place of its crop.
    Face record_of(const Fused& result, const Face& face) const {
        if (result.used.size() == 1) return face.with("fused", 1);
        return face.with({{"crop", imaging::to_srgb(result.light)},
                          {"noise", result.noise},
                          {"support", result.support},
                          {"shimmer", result.shimmer_px},
                          {"fused", result.used.size()},
                          {"generated", generated_}});
    }

private:
    std::vector<Exposure> exposures_;
    std::size_t anchor_ = 0;
    bool generated_ = false;
};

Face with_frames(const Face& face, const std::vector<Value>& used, const std::vector<Value>& rejected) {
    return face.with({{"frames_used", used}, {"frames_rejected", rejected}});
}

/// 1 for a head that faces the camera, and less as its nose leaves the line between the eyes.
double frontality(const Face& face) {
    if (!face.has("landmarks")) return 1;
    const auto points = face.get<imaging::Landmarks>("landmarks");
    const cv::Point2f across = points[1] - points[0];
    const double offset = (points[2] - (points[0] + points[1]) / 2).dot(across) / (across.dot(across) + 1e-9);
    return 1 / (1 + std::pow(offset / 0.3, 2));
}

/// How good a still a face would make: sharp, frontal, surely a face, and inside the frame.
double merit_of(const Face& face) {
    const Shot shot = shot_of(face);
    const double inside = shot.valid.empty() ? 1 : cv::mean(shot.valid)[0] / 255;
    return sharpness(shot.crop) * frontality(face) * std::pow(face.get_or("score", 1.0) * inside, 2);
}

}  // namespace

Shot shot_of(const Face& face) {
    return {imaging::checked_crop(face.image("crop")), face.get_or("valid", cv::Mat()),
            face.get_or("transform", cv::Matx23d::eye())};
}

void SlidingBurst::add(std::int64_t tick, const Face& face) {
    const Shot shot = shot_of(face);
    const bool repeated = !members_.empty() && repeats(shot, latest_);
    members_.push_back({tick, repeated ? members_.back().picture : tick, is_generated(face), {shot, Effort::video}});
    if (!repeated) latest_ = shot;
}

void SlidingBurst::forget_before(std::int64_t tick) {
    while (!members_.empty() && members_.front().tick < tick) members_.pop_front();
}

Face SlidingBurst::fused(std::int64_t tick, const Face& face, int length) const {
    const auto anchor = std::ranges::find(members_, tick, &Member::tick);
    Burst burst;
    std::int64_t previous = -1;
    for (const Member& member : members_) {
        if (member.tick < tick - (length - 1) / 2 || member.tick > tick + length / 2) continue;
        const bool is_new = member.picture != std::exchange(previous, member.picture);
        const bool is_anchor = member.tick == tick;
        if (member.picture == anchor->picture ? is_anchor : is_new)
            burst.add(member.exposure, member.generated, is_anchor);
    }
    return burst.record_of(burst.fuse(Effort::video), face);
}

void BestBurst::add(const Face& face) {
    if (first_.is_nothing()) first_ = face;
    last_ = face;
    if (!is_ok(face)) return;
    if (frames_ == 1) {
        keep_if_central(face);
    } else if (usable_ == 0 || !repeats(shot_of(face), latest_)) {
        latest_ = shot_of(face);
        keep_if_good(face);
    }
    ++usable_;
}

void BestBurst::keep_if_good(const Face& face) {
    members_.push_back({usable_, merit_of(face), face});
    const std::size_t room =
        frames_ > 0 ? frames_ : std::clamp(most_pixels / face.image("crop").total(), least_frames, most_frames);
    while (members_.size() > room) members_.erase(std::ranges::min_element(members_, {}, &Member::merit));
}

/// Where the middle will be is not known yet. It is exact in a short track, and within 2 % in a long one.
void BestBurst::keep_if_central(const Face& face) {
    if (usable_ % stride_ == 0) members_.push_back({usable_, 0, face});
    if (members_.size() > most_frames) stride_ *= 2;
    const std::int64_t middle = (usable_ + 1) / 2;
    std::erase_if(members_,
                  [&](const Member& kept) { return kept.number % stride_ != 0 || kept.number + stride_ <= middle; });
}

/// The most typical of the better third.
const BestBurst::Member& BestBurst::pick_anchor(const std::vector<Member>& members) {
    std::vector<const Member*> ranked;
    ranked.reserve(members.size());
    for (const Member& member : members) ranked.push_back(&member);
    std::ranges::stable_sort(ranked, std::greater(), &Member::merit);
    std::vector<cv::Mat> crops;
    crops.reserve((ranked.size() + 2) / 3);
    for (std::size_t i = 0; i < (ranked.size() + 2) / 3; ++i) crops.push_back(ranked[i]->face.image("crop"));
    return *ranked[most_typical(crops)];
}

Face BestBurst::take_pose(std::vector<Member>& members) {
    const Member& anchor = pick_anchor(members);
    Burst burst;
    for (const Member& member : members) {
        burst.add({shot_of(member.face), Effort::still}, is_generated(member.face), &member == &anchor);
    }
    const Fused result = burst.fuse(Effort::still);
    std::vector<Value> used, rejected;
    std::vector<Member> left;
    for (std::size_t i = 0; i < members.size(); ++i) {
        const bool is_used = std::ranges::binary_search(result.used, i);
        (is_used ? used : rejected).push_back(members[i].face["frame"]);
        if (!is_used) left.push_back(members[i]);
    }
    const Face still = with_frames(burst.record_of(result, anchor.face), used, rejected);
    members = std::move(left);
    return still;
}

std::vector<Face> BestBurst::stills(int poses) const {
    std::vector<Face> all;
    if (members_.empty()) {
        all.push_back(last_);
    } else if (frames_ == 1 || usable_ == 1) {
        all.push_back(with_frames(members_.front().face, {members_.front().face["frame"]}, {}));
    } else {
        std::vector<Member> left = members_;
        all.push_back(take_pose(left));
        for (int pose = 2; pose <= poses && left.size() >= least_frames_in_pose; ++pose)
            all.push_back(take_pose(left).with("pose", pose));
    }
    for (Face& face : all) {
        face = face.with({{"last", true},
                          {"first_frame", first_["frame"]},
                          {"first_time", first_["time"]},
                          {"last_frame", last_["frame"]},
                          {"last_time", last_["time"]},
                          {"still", true},
                          {"best_frame", face["frame"]},
                          {"best_time", face["time"]}});
    }
    return all;
}

}  // namespace unshimmer::fusion
