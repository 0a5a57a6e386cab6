// Fills in the frames that `detect` skipped, by searching only round the faces of the searched frames before and after.
// Looking ahead finds a newcomer from their first frame. The searched frames are treated like the rest, so that no
// landmark twitches at each of them. Where `detect` skipped nothing, its faces pass through.

#include <algorithm>
#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "searching.hpp"

namespace unshimmer::face {
namespace {

/// Following costs two passes of the network for each frame, and anything weaker is seldom a face.
constexpr float least_score = 0.45F;

struct Follow {
    static constexpr auto name = "follow";
    static constexpr auto help = "Finds faces in the frames that `detect` skipped, near those that it found.";

    Searching searching;
    Param<int> every{"every", 4, {1, 16}, "how often `detect` searches", "frames"};
    Input frame{"frame", "frame", needs("image")};
    Input found{"faces", "faces", needs("box", "landmarks", "score"), Input::optional};
    Output faces{"faces", "faces"};

    void setup(Call& call) {
        region = searching.region();
        detector = searching.load_detector(call);
    }

    Window window() const { return {every - 1, every - 1}; }

    void process(Call& call) const {
        bool skipped = false;
        std::vector<Detection> known;
        for (int offset = -call.past(); offset <= call.future(); ++offset) {
            const Value& searched = call.get(found, offset);
            skipped = skipped || searched.is_nothing();
            std::ranges::copy(detections_of(searched), std::back_inserter(known));
        }
        if (!skipped) return call.set(faces, call.get(found));

        std::vector<cv::Rect2f> boxes;
        for (const Detection& face : known) {
            const auto is_it = [&](const cv::Rect2f& box) { return is_same_face(box, face.box); };
            if (face.score >= least_score && std::ranges::none_of(boxes, is_it)) boxes.push_back(face.box);
        }
        const double pixel_aspect = pixel_aspect_of(call.get(frame));
        const auto tracing = network::trace_passes(call);
        const std::vector<Detection> near = detector->find_near(call.get(frame).image(), boxes, pixel_aspect);
        call.set(faces, records_of(region ? centred_in(*region, near) : near, pixel_aspect));
    }

    std::optional<Detector> detector;
    std::optional<cv::Rect> region;
};

}  // namespace

UNSHIMMER_NODE(Follow)

}  // namespace unshimmer::face
