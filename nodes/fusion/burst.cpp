#include "burst.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <utility>

#include "kit/face_records.hpp"
#include "lib/imaging/fine_detail.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::fusion {
namespace {

/// What one still takes, unless the user says how many frames.
constexpr std::size_t most_frames = 64, least_frames = 16, most_pixels = 1U << 22U;

/// Fewer are a blink or a lost face, and no pose.
constexpr std::size_t least_frames_in_pose = 4;

/// The anchor's face, with the result in place of its crop.
Face with_result(const Face& face, const Fused& result, bool generated) {
    if (result.used.size() == 1) return face.with("fused", 1);
    return face.with({{"crop", imaging::to_srgb(result.light)},
                      {"noise", result.noise},
                      {"support", result.support},
                      {"shimmer", result.shimmer_px},
                      {"fused", result.used.size()},
                      {"generated", generated}});
}

/// The size at which a crop still has all of its detail.
cv::Size enough_for(const cv::Mat& crop) {
    constexpr int least_side = 256;  // of our larger restorers
    cv::Size size = crop.size();
    if (std::min(size.width, size.height) < 2 * least_side) return size;
    const cv::Mat grey = imaging::luma(crop), lifted = grey * imaging::exposure_gain(grey);
    while (std::min(size.width, size.height) >= 2 * least_side &&
           imaging::FineDetail(lifted, size / 2).sharpness() == 0)
        size /= 2;
    return size;
}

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

Face with_crop(const Face& face, const cv::Mat& crop) {
    const Shot shot = shot_of(face);
    if (crop.size() == shot.crop.size()) return face.with("crop", crop);
    const cv::Mat valid = shot.valid.empty() ? cv::Mat() : imaging::resample(shot.valid, crop.size()) > 127;
    return face.with(
        {{"crop", crop},
         {"valid", valid},
         {"transform", imaging::compose(imaging::resizing(shot.crop.size(), crop.size()), shot.transform)}});
}

Face SlidingBurst::shrunk(const Face& face) {
    constexpr int frames_between_looks = 16;
    const cv::Mat crop = face.image("crop");
    if (added_++ % frames_between_looks == 0 || crop.size() != full_size_) {
        full_size_ = crop.size();
        enough_ = enough_for(imaging::checked_crop(crop));
    }
    return enough_ == full_size_ ? face : with_crop(face, imaging::resample(crop, enough_));
}

void SlidingBurst::add(std::int64_t tick, const Face& given) {
    const Face face = key_every_ > 1 && !face::is_whole(given) ? shrunk(given) : given;
    const Shot shot = shot_of(face);
    const bool repeated = !members_.empty() && repeats(shot, latest_);
    members_.push_back({tick, repeated ? members_.back().picture : tick, face, {shot, Effort::video}});
    if (!repeated) latest_ = shot;
}

void SlidingBurst::forget_before(std::int64_t tick) {
    while (!members_.empty() && members_.front().tick < tick) members_.pop_front();
}

Burst SlidingBurst::burst_at(std::int64_t tick, int length) const {
    const auto anchor = std::ranges::find(members_, tick, &Member::tick);
    Burst burst;
    std::int64_t previous = -1;
    for (const Member& member : members_) {
        if (member.tick < tick - (length - 1) / 2 || member.tick > tick + length / 2) continue;
        const bool is_new = member.picture != std::exchange(previous, member.picture);
        const bool is_anchor = member.tick == tick;
        if (member.picture == anchor->picture ? is_anchor : is_new)
            burst.add(member.tick, member.exposure, is_generated(member.face), is_anchor);
    }
    return burst;
}

SlidingBurst::Result SlidingBurst::at(std::int64_t tick, int length) {
    const Face& face = std::ranges::find(members_, tick, &Member::tick)->face;
    const auto bursts = [&](std::int64_t anchor) { return burst_at(anchor, length); };
    if (std::optional<Tween> tween = keys_.tween(tick, bursts)) return {face, std::move(tween)};
    const KeyFrames::Key& key = keys_.key(tick, bursts);
    return {with_result(face, key.fused, key.generated)};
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
        burst.add(member.number, {shot_of(member.face), Effort::still}, is_generated(member.face), &member == &anchor);
    }
    const Fused result = members.size() > 1 ? fuse(burst.exposures, burst.anchor, Effort::still) : Fused{.used = {0}};
    std::vector<Value> used, rejected;
    std::vector<Member> left;
    for (std::size_t i = 0; i < members.size(); ++i) {
        const bool is_used = std::ranges::binary_search(result.used, i);
        (is_used ? used : rejected).push_back(members[i].face["frame"]);
        if (!is_used) left.push_back(members[i]);
    }
    const Face still = with_frames(with_result(anchor.face, result, burst.generated), used, rejected);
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
