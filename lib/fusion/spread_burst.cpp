#include "lib/fusion/spread_burst.hpp"

#include <algorithm>
#include <opencv2/core.hpp>
#include <ranges>

#include "lib/fusion/flow.hpp"
#include "lib/imaging/geometry.hpp"

namespace unshimmer::fusion {
namespace {

/// What a still takes, unless the user says how many frames.
constexpr std::size_t most_frames = 128, least_frames = 16, most_pixels = 1U << 26U;

/// A frame that sees less of the still than this is left out.
constexpr double least_overlap = 0.5;

}  // namespace

void SpreadBurst::add(const cv::Mat& image, const cv::Matx23d& pose) {
    members_.push_back({length_++, image, pose});
    const std::size_t room = frames_ > 0 ? frames_ : std::clamp(most_pixels / image.total(), least_frames, most_frames);
    if (members_.size() <= room) return;
    if (room == 1) return members_.pop_back();
    const auto gap_without = [&](std::size_t i) { return members_[i + 1].number - members_[i - 1].number; };
    const std::size_t spare = std::ranges::min(std::views::iota(std::size_t{1}, room), {}, gap_without);
    members_.erase(members_.begin() + std::ptrdiff_t(spare));
}

SpreadBurst::Still SpreadBurst::still() const {
    const cv::Size size = members_.front().image.size(), cells(16, 16);
    const auto view_of = [&](const Member& member, const cv::Matx23d& pose) {
        return imaging::compose(member.pose, imaging::inverse(pose));
    };
    const Member& middle = members_[members_.size() / 2];
    std::vector<Member> near;
    std::ranges::copy_if(members_, std::back_inserter(near), [&](const Member& member) {
        return cv::mean(inside(flow_of(view_of(member, middle.pose), size, cells)))[0] >= least_overlap;
    });
    if (near.size() < 2) return {std::nullopt, middle.image};

    cv::Matx23d mean_pose;
    for (const Member& member : near) mean_pose += member.pose * (1.0 / double(near.size()));
    std::vector<Exposure> exposures;
    for (const Member& member : near)
        exposures.emplace_back(Shot{member.image}, Effort::still, Subject::scene).view = view_of(member, mean_pose);
    const std::size_t anchor = std::ranges::find(near, middle.number, &Member::number) - near.begin();
    return {fuse(exposures, anchor, Effort::still, Subject::scene), middle.image};
}

}  // namespace unshimmer::fusion
