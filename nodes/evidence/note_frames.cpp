// Notes whole frames with a face marked, for --html and --case. A track's best frame is known only when the track has
// ended, so those options read the clips a second time with this node, and no run has to keep frames.
//
// The note `marked` has the `track`, and a JPEG file as its `picture`.

#include <map>
#include <opencv2/imgproc.hpp>
#include <unshimmer/plugin.hpp>

#include "kit/face_pictures.hpp"
#include "kit/face_records.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::evidence {
namespace {

/// The frame with square pixels, at a size that suits a page, and a line round the box that shows on any background.
cv::Mat marked(const Frame& frame, cv::Rect2f box) {
    constexpr double least_side_px = 480, most_side_px = 960;
    constexpr int margin_px = 4;
    const cv::Mat image = frame.image();
    const cv::Size2d shown(image.cols * face::pixel_aspect_of(frame), image.rows);
    const double side = std::max(shown.width, shown.height);
    const cv::Size2d scaled = shown * (std::clamp(side, least_side_px, most_side_px) / side);
    const cv::Size size(cvCeil(scaled.width), cvCeil(scaled.height));
    cv::Mat picture = imaging::converted(imaging::resample(image, size), CV_8UC3).clone();

    const double across = double(size.width) / image.cols, down = double(size.height) / image.rows;
    const cv::Rect2d placed(box.x * across - margin_px, box.y * down - margin_px, box.width * across + 2 * margin_px,
                            box.height * down + 2 * margin_px);
    const cv::Rect line = cv::Rect(placed) & cv::Rect({}, size);
    cv::rectangle(picture, line, {0, 0, 0}, 5);
    cv::rectangle(picture, line, {255, 230, 0}, 2);
    return picture;
}

struct NoteFrames {
    static constexpr auto name = "note-frames";
    static constexpr auto help = "Notes whole frames with a face marked, for the run's page.";

    Param<Value> marks{"marks", required,
                       "a list of records, each with a `clip`'s name, a `frame`, a `track` and a `box`"};
    Input frame{"frame", "frame", needs("image")};

    std::map<std::string, std::multimap<std::int64_t, Value>> wanted;  ///< by clip and frame

    void setup(Call&) {
        for (const Value& mark : marks->items())
            wanted[mark.get<std::string>("clip")].emplace(mark.get<std::int64_t>("frame"), mark);
    }

    std::vector<bool> plan(const std::vector<Value>& clips, Call&) const {
        std::vector<bool> unwanted;
        unwanted.reserve(clips.size());
        for (const Value& clip : clips) unwanted.push_back(!wanted.contains(clip.get<std::string>("name")));
        return unwanted;
    }

    void process(Call& call) const {
        const Frame& whole = call.get(frame);
        const auto& in_clip = wanted.at(call.clip().get<std::string>("name"));
        for (auto [each, end] = in_clip.equal_range(face::index_of(whole, call.tick())); each != end; ++each) {
            const Value& mark = each->second;
            const std::string jpeg = face::picture_file("frame.jpg", marked(whole, mark.get<cv::Rect2f>("box")), 8,
                                                        is_generated(whole), call);
            call.note("marked", Value::record({{"track", mark["track"]}, {"picture", jpeg}}));
        }
    }
};

}  // namespace

UNSHIMMER_NODE(NoteFrames)

}  // namespace unshimmer::evidence
