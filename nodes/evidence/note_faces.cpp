// Notes what became of each face, for --report and --html, which add this node to a graph themselves.
//
// The note `face` has every field that is plain data, and figures in place of pictures. A track's still is noted as
// `still`, and on request also as `pictures`, with PNG files of its raw crop, its crop and its uncertainty map.

#include <algorithm>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/imaging/pixels.hpp"

namespace unshimmer::evidence {
namespace {

bool is_plain(const Value& value) {
    if (value.kind() == Kind::list) return std::ranges::all_of(value.items(), is_plain);
    return value.kind() == Kind::boolean || value.kind() == Kind::number || value.kind() == Kind::text;
}

Value facts_of(const Face& face) {
    std::vector<Field> facts = face.with("still", {}).fields();  // which the name of the note says
    std::erase_if(facts, [](const Field& field) { return !is_plain(field.value); });
    if (face.has("crop")) {
        cv::Scalar mean, deviation;
        cv::meanStdDev(imaging::luma(face.image("crop")), mean, deviation);
        facts.push_back({"brightness", mean[0]});
        facts.push_back({"contrast", deviation[0]});
    }
    if (face.has("spread")) facts.push_back({"uncertainty", cv::mean(face.image("spread"))[0]});
    return Value::record(facts);
}

std::string png_of(const cv::Mat& picture) {
    std::vector<uchar> bytes;
    cv::Mat bgr;
    cv::cvtColor(imaging::converted(picture, CV_8UC3), bgr, cv::COLOR_RGB2BGR);
    cv::imencode(".png", bgr, bytes);
    return {bytes.begin(), bytes.end()};
}

struct NoteFaces {
    static constexpr auto name = "note-faces";
    static constexpr auto help = "Notes each face for the run's report.";
    static constexpr auto concurrency = Concurrency::per_clip;

    Param<bool> every_face{"every_face", true, "note every frame's faces, and not only stills"};
    Param<bool> pictures{"pictures", false, "also note the pictures of each still"};
    Input faces{"faces", "faces"};

    void process(Call& call) const {
        for (const Face& face : call.get(faces).items()) {
            if (!is_still(face)) {
                if (every_face) call.note("face", facts_of(face));
                continue;
            }
            const Value facts = facts_of(face);
            call.note("still", facts);
            if (pictures) call.note("pictures", with_pictures(facts, face));
        }
    }

    static Value with_pictures(Value record, const Face& face) {
        for (const char* key : {"raw", "crop"}) {
            if (face.has(key)) record = record.with(key, png_of(face.image(key)));
        }
        return face.has("spread") ? record.with("spread", png_of(face.image("spread") / imaging::white_spread))
                                  : record;
    }
};

}  // namespace

UNSHIMMER_NODE(NoteFaces)

}  // namespace unshimmer::evidence
