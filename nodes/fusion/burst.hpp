#pragma once

#include <cstdint>
#include <deque>
#include <unshimmer/opencv.hpp>

#include "lib/fusion/key_frames.hpp"

/// Which of a track's faces are fused, for a frame of video and for a still.
namespace unshimmer::fusion {

Shot shot_of(const Face& face);

/// The face with a crop of the same place, which may have another size.
Face with_crop(const Face& face, const cv::Mat& crop);

/// The faces of one track round the frame in hand.
class SlidingBurst {
public:
    /// Above 1, it also works on a large blurred face at the smaller size that holds all of its detail.
    explicit SlidingBurst(int key_every) : key_every_(key_every), keys_(key_every, Subject::face) {}

    /// Adds a usable face, later than all before it.
    void add(std::int64_t tick, const Face& face);
    void forget_before(std::int64_t tick);

    struct Result {
        Face face;
        std::optional<Tween> tween;  ///< if the face lies between two keys, and so is not fused
    };

    /// The face that was added for a tick, fused with those of the `length` ticks round it. Ticks must rise.
    Result at(std::int64_t tick, int length);

private:
    struct Member {
        std::int64_t tick;
        std::int64_t picture;  ///< the same for frames that repeat one another
        Face face;
        Exposure exposure;
    };
    Face shrunk(const Face& face);
    Burst burst_at(std::int64_t tick, int length) const;

    int key_every_;
    KeyFrames keys_;
    std::deque<Member> members_;
    Shot latest_;  ///< the last that repeated no other
    std::int64_t added_ = 0;
    cv::Size full_size_, enough_;
};

/// The best faces of a whole track, however long it is.
class BestBurst {
public:
    /// Keeps `frames` faces; for 0, as many as are worth their time and memory; for 1, the middle one.
    explicit BestBurst(int frames) : frames_(frames) {}

    /// Adds the track's next face, usable or not.
    void add(const Face& face);

    /// The best face, fused with the others, and the track's extent. With no usable face it is the last one. Frames
    /// that show another pose make further stills, up to `poses` in all, which are numbered by their `pose` from 2.
    std::vector<Face> stills(int poses) const;

private:
    struct Member {
        std::int64_t number;
        double merit;
        Face face;
    };
    void keep_if_good(const Face& face);
    void keep_if_central(const Face& face);
    static const Member& pick_anchor(const std::vector<Member>& members);

    /// One pose's still. What it did not use stays in `members`.
    static Face take_pose(std::vector<Member>& members);

    int frames_;
    std::vector<Member> members_;  ///< in the order of filming
    Face first_, last_;
    Shot latest_;  ///< the last that repeated no other
    std::int64_t usable_ = 0;
    std::int64_t stride_ = 1;  ///< between the faces that are kept as candidates for the middle
};

}  // namespace unshimmer::fusion
