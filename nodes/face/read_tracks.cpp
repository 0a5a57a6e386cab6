// Stands in for `detect` and `track`, with the faces and track numbers of a table such as `write-tracks` saves. In a
// frame that a track's rows leave out, its face has the status "absent". Its `faces` input is only what a bypass hands
// on.

#include <fmt/format.h>

#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "lib/face/track_table.hpp"

namespace unshimmer::face {
namespace {

namespace fs = std::filesystem;

struct ReadTracks {
    static constexpr auto name = "read-tracks";
    static constexpr auto help = "Takes a clip's faces and their tracks from a CSV table.";

    Param<std::string> table{"table", required, "a CSV file, or a folder that has CLIP-tracks.csv for each clip",
                             reads};
    Input frame{"frame", "frame", needs("image")};
    Input unread{"faces", "faces", {}, Input::optional};
    Output faces{
        "faces", "faces",
        adds("box", "landmarks", "score", "status", "reason", "opacity", "track", "last", "frame", "time", "side")};

    struct State {
        std::map<int, TrackRows> tracks;
        TrackLabels labels;
    };

    /// Of a table that is one file.
    std::optional<std::map<int, TrackRows>> only_tracks;

    void setup(Call& /*call*/) {
        if (!fs::is_directory(*table)) only_tracks = read_table(*table);
    }

    static Window window() { return {0, 1}; }

    std::vector<bool> plan(const std::vector<Value>& clips, Call& /*call*/) const {
        if (!only_tracks || clips.size() <= 1) return {};
        throw std::runtime_error(
            fmt::format("{}: one table cannot serve {} inputs; give a folder with a CLIP{} for each", *table,
                        clips.size(), table_suffix));
    }

    State open(Call& call) const {
        if (only_tracks) return {*only_tracks};
        return {read_table(fs::path(*table) / (call.clip().get<std::string>("name") + table_suffix))};
    }

    void process(State& state, Call& call) const {
        const Frame& own = call.get(frame);
        const Frame& next = call.get(frame, 1);
        const std::int64_t index = index_of(own, call.tick());
        std::vector<Face> all;
        for (const auto& [track, rows] : state.tracks) {
            const std::int64_t last_frame = rows.rbegin()->first;
            if (index < rows.begin()->first || index > last_frame) continue;
            const auto& [latest, row] = *std::prev(rows.upper_bound(index));
            Face face = record_of(row.face, pixel_aspect_of(own));
            if (row.opacity) face = face.with("opacity", *row.opacity);
            if (latest != index)
                face = face.with({{"status", absent_status}, {"reason", "the table has no row for it"}});
            const bool last = next.is_nothing() || index_of(next, call.tick() + 1) > last_frame;
            all.push_back(state.labels.labelled(face, track, last, own, call));
        }
        call.set(faces, all);
    }
};

}  // namespace

UNSHIMMER_NODE(ReadTracks)

}  // namespace unshimmer::face
