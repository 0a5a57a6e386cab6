// Makes the faces that `fuse` left between its key frames. Each is a blend of the finished crops of the keys before and
// after it, moved to follow the face as this frame shows it. It also gets the nearer key's fields, such as `fused` and
// `spread`, and is `generated` if either key is.

#include <unshimmer/plugin.hpp>

#include "burst.hpp"
#include "lib/imaging/in_parallel.hpp"
#include "lib/imaging/pixels.hpp"
#include "tweening.hpp"

namespace unshimmer::fusion {
namespace {

std::size_t place_of(int track, const Value& faces) {
    for (std::size_t i = 0; i < faces.size(); ++i) {
        if (faces.at(i).get<int>("track") == track) return i;
    }
    throw std::runtime_error(
        "an earlier node has dropped a face that `fuse` gave; drop faces before that, or after this");
}

struct TweenFaces {
    static constexpr auto name = "tween";
    static constexpr auto help = "Makes the faces between key frames from the restored keys.";

    KeyEvery key_every;
    Input keys{"faces", "faces", needs("crop", "track")};
    Input tweens{"tweens", "tweens", {}, Input::optional};
    Output faces{"faces", "faces"};

    Window window() const { return key_every.reach(); }

    void process(Call& call) const {
        std::vector<Face> all = call.get(keys).items();
        std::vector<std::function<void()>> blends;
        for (const Value& item : call.get(tweens).items()) {
            const TweenPlan plan = TweenPlan::from(item);
            const int track = plan.filmed.get<int>("track");
            const auto key = [&](const Tween::Part& part) {
                const Value& there = at_key(call, keys, part);
                return there.at(place_of(track, there));
            };
            blends.emplace_back([&face = all[place_of(track, call.get(keys))], plan, before = key(plan.tween.before),
                                 after = key(plan.tween.after)] { face = blended(plan, before, after); });
        }
        imaging::in_parallel(blends.size(), [&](std::size_t i) { blends[i](); });
        call.set(faces, all);
    }

    static Face blended(const TweenPlan& plan, const Face& before, const Face& after) {
        for (const Face& key : {before, after}) {
            if (!is_ok(key)) return plan.filmed.with({{"status", key["status"]}, {"reason", key["reason"]}});
        }
        const Face& nearer = plan.is_nearer_before() ? before : after;
        const auto crop_of = [](const Face& face) { return imaging::checked_crop(face.image("crop")); };
        const cv::Mat crop = plan.tween.blend(crop_of(before), crop_of(after), crop_of(plan.filmed),
                                              nearer.image("crop").size(), CV_32FC3);
        const bool generated = is_generated(before) || is_generated(after) || is_generated(plan.filmed);
        return nearer.with(with_crop(plan.filmed, crop).fields()).with("generated", generated);
    }
};

}  // namespace

UNSHIMMER_NODE(TweenFaces)

}  // namespace unshimmer::fusion
