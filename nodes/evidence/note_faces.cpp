// Notes what became of each face, for --report, --html and --case, which add this node to a graph themselves.
//
// The note `face` has every field that is plain data, and figures in place of pictures. A track's still is noted as
// `still`, and on request also as `pictures`, with PNG files of its raw crop, its crop and its uncertainty map, or else
// with a small JPEG file and its descriptors. A clip with any generated face gets the note `generated`.
// A live source has no end and cannot be replayed, so only its stills are noted.

#include <algorithm>
#include <opencv2/core.hpp>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "kit/face_pictures.hpp"
#include "kit/looks.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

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

std::string thumbnail_of(const Face& face, Call& call) {
    constexpr int side = 256;
    const cv::Mat crop = imaging::checked_crop(face.image("crop"));
    const cv::Size size(side, std::max(1, side * crop.rows / crop.cols));
    return face::picture_file("face.jpg", imaging::resample(crop, size), 8, is_generated(face), call);
}

struct NoteFaces {
    static constexpr auto name = "note-faces";
    static constexpr auto help = "Notes each face for the run's report.";

    Param<bool> every_face{"every_face", true, "note every frame's faces, and not only stills"};
    Param<bool> pictures{"pictures", false, "also note the pictures of each still"};
    Param<bool> thumbnails{"thumbnails", false, "also note a small picture of each still, and its descriptors"};
    Input faces{"faces", "faces"};

    struct State {
        bool generated = false;
    };

    State open(Call&) const { return {}; }

    void process(State& state, Call& call) const {
        for (const Face& face : call.get(faces).items()) {
            if (is_look(face)) continue;
            if (is_generated(face) && !std::exchange(state.generated, true)) call.note("generated", true);
            if (!is_still(face)) {
                if (every_face && !face.has("live")) call.note("face", facts_of(face));
                continue;
            }
            const Value facts = facts_of(face);
            call.note("still", facts);
            if (pictures || thumbnails) call.note("pictures", facts.with(pictures_of(face, call)));
        }
    }

    std::vector<Field> pictures_of(const Face& face, Call& call) const {
        if (!face.has("crop") || !face.has("raw")) return {};
        if (!pictures) {
            return {{"thumbnail", thumbnail_of(face, call)},
                    {"descriptor", face["embedding"]["descriptor"]},
                    {"raw_descriptor", face["raw_embedding"]["descriptor"]}};
        }
        return {{"raw", face::raw_png(face, call)},
                {"crop", face::crop_png(face, call)},
                {"spread", face.has("spread") ? Value(face::spread_png(face, call)) : Value()}};
    }
};

}  // namespace

UNSHIMMER_NODE(NoteFaces)

}  // namespace unshimmer::evidence
