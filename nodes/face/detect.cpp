// Finds the faces in a frame, from about 12 px up to the whole picture, best first. Weak detections are kept, because
// they can continue a track; their `opacity` is 0, so `paste` never shows them.

#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "lib/face/tiles.hpp"
#include "searching.hpp"

namespace unshimmer::face {
namespace {

struct Detect {
    static constexpr auto name = "detect";
    static constexpr auto help = "Finds faces and their five landmarks.";

    Searching searching;
    Param<double> min_score{"min_score", 0.0, {0, 1}, "detections that score less are dropped"};
    Param<int> every{"every",
                     1,
                     {1, 16},
                     "search a large frame only this often, and give nothing in between for `follow` to fill in",
                     "frames"};
    Param<bool> aligned{"aligned", false, "search for nothing: each whole frame, or its `roi`, stands as one face"};
    Input frame{"frame", "frame", needs("image")};
    Output faces{"faces", "faces", adds("box", "landmarks", "score", "status", "reason", "opacity")};

    void setup(Call& call) {
        region = searching.region();
        if (!aligned) detector = searching.load_detector(call);
    }

    void process(Call& call) const {
        const cv::Mat image = call.get(frame).image();
        const cv::Rect searched = part_of(image.size(), "roi", region);
        if (!detector) return call.set(faces, Value::list({whole_face(searched)}));
        // In slow video, people move too far between frames to be followed.
        const bool is_slow = slowness_of(call.get(frame).get_or("duration", 0.0)) > 1;
        if (call.tick() % every != 0 && !is_slow && !is_quick_to_search(image.size())) return;

        const double pixel_aspect = pixel_aspect_of(call.get(frame));
        const auto tracing = network::trace_passes(call);
        std::vector<Detection> found = detector->find_in(image, searched, pixel_aspect);
        std::erase_if(found, [&](const Detection& face) { return face.score < min_score; });
        call.set(faces, records_of(found, pixel_aspect));
    }

    std::optional<Detector> detector;
    std::optional<cv::Rect> region;
};

}  // namespace

UNSHIMMER_NODE(Detect)

}  // namespace unshimmer::face
