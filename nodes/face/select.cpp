// Keeps only some tracks, with the numbers that they had. `box` chooses the track that is there in the clip's first
// frame, wherever it goes later. If none is, the user is trusted over the detector: the box itself is the face, as
// track 0, in every frame.

#include <fmt/ranges.h>

#include <algorithm>
#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "lib/face/crop.hpp"
#include "lib/face/selection.hpp"

namespace unshimmer::face {
namespace {

struct Select {
    static constexpr auto name = "select";
    static constexpr auto help = "Keeps only the chosen tracks.";

    Param<std::optional<std::string>> track{"track", std::nullopt, "the numbers of the tracks to keep, such as 1,3"};
    Param<std::optional<std::string>> box{"box", std::nullopt,
                                          "X,Y,WIDTH,HEIGHT of the one face to keep, in the first frame"};
    Input frame{"frame", "frame", needs("image")};
    Input tracked{"faces", "faces", needs("box", "track", "last")};
    Output faces{"faces", "faces"};

    std::set<int> numbers;
    std::optional<cv::Rect> place;

    struct State {
        std::set<int> kept, unseen;
        bool started = false;
        bool box_is_face = false;
        TrackLabels labels;
    };

    void setup(Call& /*call*/) {
        numbers = parse_tracks("track", track);
        place = parse_rectangle("box", box);
        if (place && !numbers.empty()) throw std::invalid_argument("give `box` or `track`, not both");
    }

    Window window() const { return {0, place ? 1 : 0}; }

    State open(Call& /*call*/) const { return {numbers, numbers}; }

    void process(State& state, Call& call) const {
        if (!place && numbers.empty()) return call.set(faces, call.get(tracked));
        if (place && !std::exchange(state.started, true)) choose(state, *place, call);

        std::vector<Face> kept;
        for (const Face& face : call.get(tracked).items()) {
            state.unseen.erase(face.get<int>("track"));
            if (state.kept.contains(face.get<int>("track"))) {
                kept.push_back(face);
            } else if (face.get<bool>("last")) {
                call.count("tracks", -1);
            }
        }
        if (place && state.box_is_face) {
            const Face face = record_of(face_in(*place), pixel_aspect_of(call.get(frame)));
            kept.push_back(state.labels.labelled(face, 0, call.future() == 0, call.get(frame), call));
        }
        call.set(faces, kept);
    }

    void choose(State& state, const cv::Rect& wanted, Call& call) const {
        const cv::Rect2f inside = part_of(call.get(frame).image().size(), "box", wanted);
        const auto fit = [&](const Face& face) {
            const auto own = face.get<cv::Rect2f>("box");
            const bool is_there = inside.contains(imaging::centre_of(own)) || own.contains(imaging::centre_of(inside));
            return is_there ? overlap(own, inside) : 0;
        };
        const std::vector<Face> all = call.get(tracked).items();
        const auto best = std::ranges::max_element(all, {}, fit);
        state.box_is_face = best == all.end() || fit(*best) == 0;
        if (state.box_is_face) {
            call.warn("no face was found in the box, so the box itself is taken for one, in every frame");
        } else {
            state.kept = {best->get<int>("track")};
        }
    }

    static void close(State& state, Call& call) {
        if (call.ending() != Ending::complete || state.unseen.empty()) return;
        call.warn(fmt::format("there is no track {}", fmt::join(state.unseen, " or ")));
    }
};

}  // namespace

UNSHIMMER_NODE(Select)

}  // namespace unshimmer::face
