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
    /// Call it once for each frame.
    float score(const auto& ask) {
        constexpr int frames_between = 8, most_remembered = 2;
        if (frames_++ % frames_between == 0) {
            asked_ = std::min(asked_ + 1, most_remembered);
            mean_ += (ask() - mean_) / static_cast<float>(asked_);
        }
        score_ += (mean_ - score_) / (frames_ == 1 ? 1 : frames_between / 2.0F);
        return score_;
    }

private:
    std::int64_t frames_ = 0;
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

    using Opinions = std::map<int, Opinion>;  ///< of the open tracks

    std::optional<face::Detector> detector;

    void setup(Call& call) {
        const network::Backend backend = network::backend_for(call, *precision);
        detector.emplace(face::load_scan(model, backend));
        network::note_model(call, model, backend);
    }

    static Opinions open(Call&) { return {}; }

    void process(Opinions& opinions, Call& call) const {
        const auto tracing = network::trace_passes(call);
        std::vector<Face> all, only_doubted;
        for (const Face& face : call.get(found).items()) {
            const int track = face.get<int>("track");
            const float trust = is_ok(face) && !face::is_whole(face) ? trust_in(face, opinions[track], call) : 1;
            all.push_back(face.with("trust", trust));
            only_doubted.push_back(trust < 1 ? all.back() : all.back().with("status", "trusted"));
            if (trust == 0) call.count("doubted_faces");
            if (face.get<bool>("last")) opinions.erase(track);
        }
        call.set(faces, all);
        call.set(doubted, only_doubted);
    }

    float trust_in(const Face& face, Opinion& opinion, Call& call) const {
        const cv::Mat crop = imaging::checked_crop(face.image("crop"));
        const face::Detection detection = face::detection_of(face);
        const bool is_vouched_for = detection.score >= 1 || min_score == 0;
        const auto ask = [&] { return score_given_colour(detector->second_opinion(crop), crop); };
        const float score = is_vouched_for ? 1 : opinion.score(ask);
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
