// Cuts each face out on the FFHQ template, with square pixels, at its own resolution rounded up to 128, 256, 512 or
// 1024 px. A face that stands for a whole frame or region gets that as it is. Past the frame's edge a crop repeats the
// nearest pixel, and `valid` is 0. `raw_generated` says whether the frame itself was labelled as generated.

#include <fmt/format.h>

#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "lib/face/crop.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::face {
namespace {

/// A face is fully shown from this many times the least size, so that one near the limit does not blink.
constexpr float fully_shown = 1.25F;

struct Align {
    static constexpr auto name = "align";
    static constexpr auto help = "Cuts out each face, upright and framed as restorers expect it.";

    Param<double> min_eye_distance{"min_eye_distance", 7.0, {0, 1000}, "smaller faces are left alone", "px"};
    Input frame{"frame", "frame", needs("image")};
    Input found{"faces", "faces", needs("landmarks"), Input::mapped};
    Output faces{"faces", "faces",
                 adds("crop", "raw", "transform", "raw_transform", "valid", "eye_distance", "generated",
                      "raw_generated", "bits")};

    void process(Call& call) const {
        const Face face = call.item(found);
        const auto landmarks = face.get<imaging::Landmarks>("landmarks");
        const double pixel_aspect = pixel_aspect_of(call.get(frame));
        const double eyes_px = eye_distance(landmarks, pixel_aspect);
        const Face measured = face.with({{"eye_distance", eyes_px}, {"generated", is_generated(call.get(frame))}});
        const cv::Mat image = call.get(frame).image();

        if (!is_ok(face)) return call.set(faces, measured);
        if (is_whole(face)) {
            const auto area = face.get<cv::Rect>("box");
            return give(measured, image, {imaging::shifting(-area.tl()), area.size()}, call);
        }
        if (eyes_px < min_eye_distance) return leave_alone(measured, eyes_px, call);

        const int side = face.get_or("side", crop_side(native_side(landmarks, pixel_aspect)));
        const auto least = float(min_eye_distance);
        const float opacity = face.get_or("opacity", 1.0F) * imaging::ramp(eyes_px, least, fully_shown * least);
        give(measured.with("opacity", opacity), image, place_face(landmarks, pixel_aspect, side), call);
    }

    void give(const Face& face, const cv::Mat& image, const Placement& placement, Call& call) const {
        const Value crop = cut(image, placement);
        call.set(faces, face.with({{"crop", crop},
                                   {"raw", crop},
                                   {"raw_generated", is_generated(face)},
                                   {"transform", placement.transform},
                                   {"raw_transform", cv::Mat(placement.transform)},
                                   {"valid", imaging::validity(image.size(), placement.transform, placement.size)},
                                   {"bits", 8 * image.elemSize1()}}));
        call.count("faces");
    }

    void leave_alone(const Face& face, double eyes_px, Call& call) const {
        call.warn(fmt::format("a face with under {:g} px between its eyes was left alone; `min_eye_distance` sets that",
                              *min_eye_distance));
        const auto reason =
            fmt::format("the eyes are {:.1f} px apart, and {:g} are needed", eyes_px, *min_eye_distance);
        call.set(faces, face.with({{"status", "too-small"}, {"reason", reason}}));
    }
};

}  // namespace

UNSHIMMER_NODE(Align)

}  // namespace unshimmer::face
