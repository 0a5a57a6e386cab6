// Decides, before anything is generated, how far a restorer may be trusted with each face. `trust` falls from 1 to 0
// as a second opinion doubts that it is a face, as the head turns, and as motion streaks it. Restorers leave a face
// with no trust alone, and `fade` applies the rest. A face that stands for a whole frame is always trusted, and one
// that the user placed, which has a score of 1, needs no second opinion.
//
// `doubted` is the same list with only the faces that `fade` will need a fused crop of. The rest are `trusted`.

#include <algorithm>
#include <cmath>
#include <map>
#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "kit/networks.hpp"
#include "lib/face/scan.hpp"
#include "lib/face/usability.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/restore/trust.hpp"

namespace unshimmer::restore {
namespace {

/// The second opinion of one track. It is asked now and then, and its answer changes gradually in between.
class Opinion {
public:
    /// Ticks must rise.
    float score(std::int64_t tick, const auto& ask) {
        constexpr int ticks_between = 8, most_remembered = 2;
        constexpr float kept_in_a_tick = 1 - 2.0F / ticks_between;
        const float kept = asked_ == 0 ? 0 : std::pow(kept_in_a_tick, static_cast<float>(tick - scored_at_));
        if (asked_ == 0 || tick >= asked_at_ + ticks_between) {
            asked_ = std::min(asked_ + 1, most_remembered);
            mean_ += (ask() - mean_) / static_cast<float>(asked_);
            asked_at_ = tick;
        }
        scored_at_ = tick;
        score_ = std::lerp(mean_, score_, kept);
        return score_;
    }

private:
    std::int64_t asked_at_ = 0, scored_at_ = 0;
    int asked_ = 0;
    float mean_ = 0, score_ = 0;
};

struct Screen {
    static constexpr auto name = "screen";
    static constexpr auto help = "Says how far a generative restorer may be trusted with each face.";

    Param<double> min_score{"min_score",
                            0.7,
                            {0, 1},
                            "nothing is generated for a face that a second opinion scores lower; 0 asks for none"};
    Param<std::string> model{"model", face::default_detector, face::detector_help};
    network::Precision precision;
    Input found{"faces", "faces", needs("crop", "landmarks", "score", "track", "last")};
    Output faces{"faces", "faces", adds("trust")};
    Output doubted{"doubted", "faces", adds("trust")};

    struct Track {
        Opinion opinion;
        float trust = 1;  ///< of its latest face that had any worked out
    };
    using Tracks = std::map<int, Track>;  ///< the open ones

    std::optional<face::Detector> detector;

    void setup(Call& call) {
        const network::Backend backend = network::backend_for(call, *precision);
        detector.emplace(face::load_scan(model, backend));
        network::note_model(call, model, backend);
    }

    static Tracks open(Call&) { return {}; }

    void process(Tracks& tracks, Call& call) const {
        const auto tracing = network::trace_passes(call);
        std::vector<Face> all, only_doubted;
        for (const Face& face : call.get(found).items()) {
            Track& track = tracks[face.get<int>("track")];
            const bool is_judged = is_ok(face) && !face::is_whole(face);
            if (is_judged) track.trust = trust_in(face, track.opinion, call);
            const bool is_between = face.get_or<std::string>("status", "") == face::between_status;
            const float trust = is_judged || is_between ? track.trust : 1;
            all.push_back(face.with("trust", trust));
            only_doubted.push_back(trust < 1 ? all.back() : all.back().with("status", "trusted"));
            if (trust == 0) call.count("doubted_faces");
            if (face.get<bool>("last")) tracks.erase(face.get<int>("track"));
        }
        call.set(faces, all);
        call.set(doubted, only_doubted);
    }

    float trust_in(const Face& face, Opinion& opinion, Call& call) const {
        const cv::Mat crop = imaging::checked_crop(face.image("crop"));
        const face::Detection detection = face::detection_of(face);
        const bool is_vouched_for = detection.score >= 1 || min_score == 0;
        const auto ask = [&] { return score_given_colour(detector->second_opinion(crop), crop); };
        const float score = is_vouched_for ? 1 : opinion.score(call.tick(), ask);
        // Where there is only one frame, a chance likeness is neither averaged away nor asked about again.
        const double least_score = face.has("fused") ? min_score : std::lerp(*min_score, 1.0, 1 / 3.0);
        const float is_a_face = trust_by_score(score, static_cast<float>(least_score));
        if (is_a_face == 0) {
            call.warn(
                "nothing was generated for something that may not be a face; `confirm_score` sets how sure "
                "that must be");
        }
        return is_a_face * trust_by_turn(face::turn_of(detection.landmarks)) * trust_by_streaks(crop);
    }
};

}  // namespace

UNSHIMMER_NODE(Screen)

}  // namespace unshimmer::restore
