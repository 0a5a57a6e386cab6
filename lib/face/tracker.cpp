#include "lib/face/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace unshimmer::face {

namespace {

constexpr Appearance::Limits scene_limits{0.12F, 0.4F}, face_limits{0.12F, 0.3F};

/// How far a face may be from its predicted place, in its own sizes, and how much its size may change.
constexpr float most_travel = 1.0F, most_growth = 1.5F;

/// A link stands only if every rival costs this much more.
constexpr float doubt = 0.25F;

/// The overlap from which one face may hide part of another.
constexpr float least_cover = 0.1F;

/// How many frames on each side must show a change of person that no single frame does.
constexpr int witnesses = 5, fewest_witnesses = 3;

/// A face is given no more room than in this many ordinary frames, however slow the video.
constexpr float most_slowness = 3;

constexpr int fade_frames = 3;
constexpr float impossible = std::numeric_limits<float>::infinity();

/// From 0, for a face just where and as it was expected, to 2.
float cost_of(const cv::Rect2f& expected, const cv::Rect2f& box, const Appearance& appearance, const cv::Mat& look,
              float slowness) {
    const float travel = cv::norm(imaging::centre_of(box) - imaging::centre_of(expected)) / size_of(expected) /
                         std::min(slowness, most_slowness);
    const float growth = size_of(box) / size_of(expected);
    if (travel > most_travel || std::max(growth, 1 / growth) > most_growth) return impossible;
    const float change = appearance.change_to(look);
    return change > 1 ? impossible : travel / most_travel + change;
}

/// The face that a track and no other clearly wants, if there is one. Rows are tracks, and columns faces.
std::optional<int> clear_choice(const cv::Mat_<float>& costs, int track) {
    if (costs.empty()) return {};
    const auto face = int(std::min_element(costs[track], costs[track] + costs.cols) - costs[track]);
    const float limit = costs(track, face) + doubt;
    const auto contenders = [&](const cv::Mat_<float>& line) {
        return std::count_if(line.begin(), line.end(), [&](float cost) { return cost < limit; });
    };
    if (limit == impossible || contenders(costs.row(track)) > 1 || contenders(costs.col(face)) > 1) return {};
    return face;
}

}  // namespace

int Tracker::lookahead(const TrackerSettings& settings) {
    return std::max({settings.gap + std::max(Path::reach, fade_frames), settings.persist - 1, witnesses});
}

void Tracker::add(const cv::Mat& image, const std::vector<Detection>& faces, double duration_s) {
    slowness_ = slowness_of(duration_s);
    if (starts_shot(image)) {
        end_shot();
        shot_start_ = added_;
    }
    link(image, faces);
    ++added_;
}

void Tracker::skip() {
    end_shot();
    shot_start_ = ++added_;
}

void Tracker::end_clip() {
    end_shot();
    // A picture, or a clip of a few frames, cannot give more evidence than it has frames.
    settings_.persist = int(std::min<std::int64_t>(settings_.persist, added_));
}

bool Tracker::starts_shot(const cv::Mat& image) {
    const cv::Mat look = frame_thumbnail(image);
    if (scene_ && image.size() == frame_size_ && scene_->change_to(look) <= 1) {
        scene_->update(look);
        return false;
    }
    scene_.emplace(look, scene_limits);
    frame_size_ = image.size();
    return true;
}

void Tracker::end_shot() {
    for (Track& track : tracks_) {
        if (track.path.last_frame() == added_ - 1) track.ends_with_shot = true;
        track.open = false;
    }
}

void Tracker::link(const cv::Mat& image, const std::vector<Detection>& faces) {
    std::vector<cv::Mat> looks;
    looks.reserve(faces.size());
    for (const Detection& face : faces) looks.push_back(face_thumbnail(image, face.landmarks));

    cv::Mat_<float> costs(int(tracks_.size()), int(faces.size()), impossible);
    for (int t = 0; t < costs.rows; ++t) {
        if (!tracks_[t].open) continue;
        const cv::Rect2f expected = tracks_[t].path.predicted(added_);
        for (int f = 0; f < costs.cols; ++f)
            costs(t, f) = cost_of(expected, faces[f].box, tracks_[t].appearance, looks[f], slowness_);
    }

    std::vector<Claim> claims(faces.size());
    for (int t = 0; t < costs.rows; ++t) {
        Track& track = tracks_[t];
        if (const std::optional<int> f = clear_choice(costs, t)) {
            track.path.extend(added_, faces[*f]);
            track.appearance.update(looks[*f]);
            remember(track, looks[*f]);
            track.stranger_seen = false;
            weigh(track, faces[*f].score);
            claims[*f] = Claim::linked;
        }
    }
    for (Track& track : tracks_) {
        if (track.open && track.path.last_frame() < added_) miss(track, faces, claims);
    }

    for (std::size_t f = 0; f < faces.size(); ++f) {
        if (claims[f] != Claim::none) continue;
        tracks_.push_back(
            {{added_, faces[f]}, {looks[f], face_limits}, added_ == shot_start_ ? added_ - fade_frames : added_});
        remember(tracks_.back(), looks[f]);
        weigh(tracks_.back(), faces[f].score);
    }
    for (int t = 0; t < costs.rows; ++t) {
        if (std::optional<Track> next = successor_of(tracks_[t])) tracks_.push_back(std::move(*next));
    }
}

void Tracker::remember(Track& track, const cv::Mat& look) const {
    track.looks.push_back(look);
    track.looked_at.push_back(added_);
    if (std::ssize(track.looks) <= std::ptrdiff_t{2} * witnesses) return;
    track.looks.erase(track.looks.begin());
    track.looked_at.erase(track.looked_at.begin());
}

/// If the track's latest frames show someone else, it ends before them, and they become a track of their own.
std::optional<Tracker::Track> Tracker::successor_of(Track& track) const {
    const std::ptrdiff_t before = std::ssize(track.looks) - witnesses;
    if (!track.open || before < fewest_witnesses || track.looked_at[before - 1] <= taken_) return {};
    const std::span<const cv::Mat> looks = track.looks;
    if (!is_lasting_change(looks.first(before), looks.last(witnesses))) return {};

    const std::int64_t first = track.looked_at[before];
    track.open = false;
    track.ends_with_shot = true;
    return Track{.path = track.path.split(track.looked_at[before - 1], first),
                 .appearance = {looks.back(), face_limits},
                 .fade_start = first - fade_frames,
                 .evidence = track.evidence,
                 .looks = {looks.begin() + before, looks.end()},
                 .looked_at = {track.looked_at.begin() + before, track.looked_at.end()}};
}

/// To bridge a gap in which someone else takes a face's place would put them in its track, so that ends it. Only a face
/// that is nobody else's, for one frame, is let pass: turbulence can make anyone look strange for that long.
void Tracker::miss(Track& track, const std::vector<Detection>& faces, std::vector<Claim>& claims) const {
    const cv::Rect2f expected = track.path.predicted(added_);
    track.open = added_ - track.path.last_frame() <= settings_.gap;
    for (std::size_t f = 0; f < faces.size(); ++f) {
        if (overlap(faces[f].box, expected) < least_cover) continue;
        if (claims[f] != Claim::none || std::exchange(track.stranger_seen, true)) {
            track.open = false;
        } else {
            claims[f] = Claim::set_aside;
        }
    }
    weigh(track, 0);
}

void Tracker::weigh(Track& track, float score) const {
    if (track.evidence < settings_.persist)
        track.evidence = std::max(0, track.evidence + (score >= settings_.start_score ? slowness_ : -1));
}

std::vector<TrackedFace> Tracker::take(std::int64_t frame) {
    taken_ = frame;
    std::vector<TrackedFace> faces;
    for (Track& track : tracks_) {
        if (frame < track.path.first_frame()) continue;
        track.path.forget_before(frame);
        if (track.evidence < settings_.persist) {
            track.fade_start = frame + 1;
        } else if (frame <= track.path.last_frame()) {
            if (track.id == 0) track.id = ++ids_;
            const std::int64_t left = track.path.last_frame() - frame;
            const std::int64_t edge = std::min(frame - track.fade_start, track.ends_with_shot ? fade_frames : left);
            faces.push_back(
                {track.path.smoothed(frame), track.id, left == 0, std::min(1.0F, float(edge + 1) / (fade_frames + 1))});
        }
    }
    std::erase_if(tracks_, [&](const Track& track) { return !track.open && track.path.last_frame() <= frame; });
    std::ranges::sort(faces, {}, &TrackedFace::track);
    return faces;
}

}  // namespace unshimmer::face
