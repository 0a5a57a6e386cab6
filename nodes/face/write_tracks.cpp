// Saves each clip's tracks as CLIP-tracks.csv, which `read-tracks` reads back. A clip with no face gets a table with no
// rows, one that fails gets none, and one that is stopped gets CLIP-tracks.partial.csv.

#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "kit/output_folder.hpp"
#include "lib/face/track_table.hpp"

namespace unshimmer::face {
namespace {

struct WriteTracks {
    static constexpr auto name = "write-tracks";
    static constexpr auto help = "Saves each clip's tracks as a CSV table, with a row for each face in each frame.";

    OutputFolder folder;
    Input faces{"faces", "faces", needs("box", "landmarks", "score", "track", "frame", "time")};

    struct State {
        files::Origin origin;
        std::unique_ptr<files::OutputFile> file;
    };

    std::filesystem::path file_of(const Value& clip) const { return folder.stem_of(clip) += table_suffix; }

    std::vector<bool> plan(const std::vector<Value>& clips, Call& /*call*/) const {
        for (const Value& clip : clips) files::check_output(file_of(clip), folder.existing());
        return {};
    }

    State open(Call& call) const {
        auto file = std::make_unique<files::OutputFile>(file_of(call.clip()), folder.existing());
        file->write(table_header());
        return {OutputFolder::origin_of(call.clip()), std::move(file)};
    }

    void process(State& state, Call& call) const {
        for (const Face& face : call.get(faces).items()) {
            const auto status = face.get_or<std::string>("status", "ok");
            if (status == absent_status) continue;
            state.file->write(table_row(face.get<std::int64_t>("frame"), face.get<double>("time"),
                                        face.get<int>("track"), status,
                                        {detection_of(face), face.get<std::optional<float>>("opacity")}));
        }
    }

    void close(State& state, Call& call) const {
        const std::filesystem::path& path = state.file->path();
        if (call.ending() == Ending::stopped)
            state.file->commit_as(std::filesystem::path(path).replace_extension(".partial.csv"),
                                  files::Existing::replace);
        if (call.ending() != Ending::complete) return;
        if (!folder.keeps(path, state.origin)) {
            state.file->commit();
            state.origin.mark(path);
        }
        call.note("output", path.string());
    }
};

}  // namespace

UNSHIMMER_NODE(WriteTracks)

}  // namespace unshimmer::face
