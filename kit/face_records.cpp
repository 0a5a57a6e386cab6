#include "kit/face_records.hpp"

#include "lib/face/crop.hpp"
#include "lib/face/usability.hpp"

namespace unshimmer::face {

using namespace imaging;

double pixel_aspect_of(const Frame& frame) { return frame.get_or("pixel_aspect", 1.0); }

std::int64_t index_of(const Frame& frame, std::int64_t tick) { return frame.get_or("index", tick); }

Detection detection_of(const Face& face) {
    return {face.get<cv::Rect2f>("box"), face.get<Landmarks>("landmarks"), face.get<float>("score")};
}

std::vector<Detection> detections_of(const Value& faces) {
    std::vector<Detection> detections;
    for (const Face& face : faces.items()) detections.push_back(detection_of(face));
    return detections;
}

Face record_of(const Detection& face, double pixel_aspect, float fade) {
    const bool turned = is_turned_away(face, pixel_aspect);
    return Value::record({{"box", face.box},
                          {"landmarks", face.landmarks},
                          {"score", face.score},
                          {"status", turned ? "turned" : "ok"},
                          {"reason", turned ? "the head is in profile or turned away" : ""},
                          {"opacity", fade * presence(face, pixel_aspect)}});
}

Value records_of(const std::vector<Detection>& faces, double pixel_aspect) {
    std::vector<Face> records;
    records.reserve(faces.size());
    for (const Detection& face : faces) records.push_back(record_of(face, pixel_aspect));
    return records;
}

Face whole_face(const cv::Rect& area) {
    constexpr int side = 512;
    const cv::Matx23d to_area = compose(shifting(area.tl()), resizing({side, side}, area.size()));
    return record_of({area, transformed(to_area, template_points(Template::ffhq, side)), 1}, 1)
        .with({{"status", "ok"}, {"reason", ""}, {"opacity", 1}, {"whole", true}});
}

bool is_whole(const Face& face) { return face.get_or("whole", false); }

bool holds_whole_face(const Value& faces) { return faces.size() == 1 && is_whole(faces.at(0)); }

Face TrackLabels::labelled(const Face& face, int track, bool last, const Frame& frame, Call& call) {
    const int side = crop_side(native_side(face.get<Landmarks>("landmarks"), pixel_aspect_of(frame)), sides_[track]);
    sides_[track] = side;
    if (last) {
        sides_.erase(track);
        call.count("tracks");
    }
    return face.with({{"track", track},
                      {"last", last},
                      {"frame", index_of(frame, call.tick())},
                      {"time", frame.get_or("time", 0.0)},
                      {"live", frame.get_or("live", false) ? Value(true) : Value()},
                      {"side", side}});
}

}  // namespace unshimmer::face
