#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lib/face/appearance.hpp"
#include "lib/face/path.hpp"

namespace unshimmer::face {

struct TrackerSettings {
    float start_score = 0.8F;  ///< a track needs `persist` detections this sure; weaker ones only continue it
    int persist = 4;
    int gap = 5;  ///< the most frames in a row that a track's face may go unseen
};

struct TrackedFace {
    Detection face;
    int track = 0;  ///< from 1, in order of appearance
    bool last = false;
    float fade = 1;  ///< rises to 1 as a track starts and falls as it ends, except at a cut or a clip's end
};

/// Links one clip's detections into tracks. Wherever it is in doubt about who a face is, it ends the track.
/// It answers for a frame once it has seen `lookahead` more, or the clip's end.
class Tracker {
public:
    explicit Tracker(TrackerSettings settings = {}) : settings_(settings) {}

    static int lookahead(const TrackerSettings& settings);

    /// The longer a frame lasts, the further a face may move in it, and the more it counts towards `persist`.
    void add(const cv::Mat& image, const std::vector<Detection>& faces, double duration_s = 0);

    /// Adds a frame of which nothing is known. That ends every track.
    void skip();

    void end_clip();

    std::int64_t frames_added() const { return added_; }

    /// A frame's faces. Frames are taken in order.
    std::vector<TrackedFace> take(std::int64_t frame);

private:
    struct Track {
        Path path;
        Appearance appearance;
        std::int64_t fade_start;  ///< the frame in which it starts to fade in
        int evidence = 0;         ///< rises with each sure detection and falls with any other frame, until `persist`
        int id = 0;
        bool stranger_seen = false;  ///< the latest frame had a face in its place that did not look like it
        bool open = true;
        bool ends_with_shot = false;
        std::vector<cv::Mat> looks;  ///< in the latest frames that showed it
        std::vector<std::int64_t> looked_at;
    };

    /// What has become of a detection.
    enum class Claim { none, linked, set_aside };

    bool starts_shot(const cv::Mat& image);
    void end_shot();
    void link(const cv::Mat& image, const std::vector<Detection>& faces);
    void remember(Track& track, const cv::Mat& look) const;
    std::optional<Track> successor_of(Track& track) const;
    void miss(Track& track, const std::vector<Detection>& faces, std::vector<Claim>& claims) const;
    void weigh(Track& track, float score) const;

    TrackerSettings settings_;
    std::vector<Track> tracks_;
    std::optional<Appearance> scene_;
    cv::Size frame_size_;
    std::int64_t shot_start_ = 0;
    std::int64_t added_ = 0;
    std::int64_t taken_ = -1;
    int slowness_ = 1;  ///< how many ordinary frames the latest one stands for
    int ids_ = 0;
};

}  // namespace unshimmer::face
