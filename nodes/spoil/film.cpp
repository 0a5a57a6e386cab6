// Follows each photograph's face with two spoiled versions of it, for a calibration to measure: a short track that is
// filmed through turbulence, whose frames all come on this tick, and a picture with some other damage. They keep the
// face's `track`, and are marked `spoiled`. The faces of a video pass as they are.

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "kit/networks.hpp"
#include "lib/face/crop.hpp"
#include "lib/face/scan.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/pairs/damage.hpp"
#include "lib/pairs/filming.hpp"

namespace unshimmer::pairs {
namespace {

const cv::Size crop_size(192, 192);
constexpr double no_face_share = 0.12;

struct Film {
    static constexpr auto name = "film";
    static constexpr auto help = "Adds a filmed and a damaged version of each photograph's face, for a calibration.";

    Param<std::string> model{"detector", face::default_detector, face::detector_help};
    network::Precision precision;
    Input found{"faces", "faces", needs("crop", "raw", "track", "last", "frame")};
    Output faces{"faces", "faces", adds("crop", "raw", "spoiled")};

    std::optional<face::Detector> detector;

    void setup(Call& call) {
        const network::Backend backend = network::backend_for(call, *precision);
        detector.emplace(face::load_scan(model, backend));
        network::note_model(call, model, backend);
    }

    static Face version_of(const Face& face, const fusion::Shot& shot) {
        const Value crop = shot.crop;
        return face.with(
            {{"crop", crop}, {"raw", crop}, {"transform", shot.transform}, {"valid", {}}, {"spoiled", true}});
    }

    /// Damage misleads the detector too. Where it finds nothing, the picture stands as `--aligned` would take it.
    cv::Mat aligned_again(const cv::Mat& picture) const {
        const std::vector<face::Detection> seen = detector->find_near(picture, {face::template_box(picture.cols)});
        if (seen.empty()) return imaging::to_float(picture);
        return face::cut(picture, face::place_face(seen.front().landmarks, 1, picture.cols));
    }

    void process(Call& call) const {
        std::vector<Face> all;
        for (const Face& face : call.get(found).items()) {
            all.push_back(face);
            if (!is_ok(face) || call.clip().get_or<std::string>("kind", "") != "picture") continue;
            Dice dice(call.seed(face.get<int>("track")));
            const cv::Mat clean = imaging::converted(imaging::resample(face.image("crop"), crop_size), CV_8UC3);
            const int frames = dice.one_of({6, 12, 16, 24});
            for (int frame = 0; const fusion::Shot& shot : filmed_track(clean, frames, dice)) {
                all.push_back(version_of(face, shot).with({{"frame", frame}, {"last", frame + 1 == frames}}));
                ++frame;
            }
            const auto spoil = dice.chance(no_face_share) ? no_face : damaged;
            all.push_back(version_of(face, {aligned_again(spoil(clean, dice))}));
        }
        call.set(faces, all);
    }
};

}  // namespace

UNSHIMMER_NODE(Film)

}  // namespace unshimmer::pairs
