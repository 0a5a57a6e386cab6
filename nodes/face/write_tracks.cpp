// Saves each clip's tracks as CLIP-tracks.csv, which `read-tracks` reads back. A clip with no face gets a table with no
// rows, and one that fails or is stopped gets none.

#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "lib/face/track_table.hpp"
#include "output_folder.hpp"

namespace unshimmer::face {
namespace {

struct WriteTracks {
    static constexpr auto name = "write-tracks";
    static constexpr auto help = "Saves each clip's tracks as a CSV table, with a row for each face in each frame.";

    OutputFolder folder;
    Input faces{"faces", "faces", needs("box", "landmarks", "score", "track", "frame", "time")};

    using State = std::unique_ptr<files::OutputFile>;

    std::filesystem::path file_of(const Value& clip) const { return folder.stem_of(clip) += table_suffix; }

    std::vector<bool> plan(const std::vector<Value>& clips, Call& /*call*/) const {
        for (const Value& clip : clips) files::check_output(file_of(clip), folder.existing());
        return {};
    }

    State open(Call& call) const {
        auto file = std::make_unique<files::OutputFile>(file_of(call.clip()), folder.existing());
        file->write(table_header());
        return file;
    }

    void process(State& file, Call& call) const {
        for (const Face& face : call.get(faces).items()) {
            const auto status = face.get_or<std::string>("status", "ok");
            if (status == absent_status) continue;
            file->write(table_row(face.get<std::int64_t>("frame"), face.get<double>("time"), face.get<int>("track"),
                                  status, {detection_of(face), face.get<std::optional<float>>("opacity")}));
        }
    }

    void close(State& file, Call& call) const {
        if (call.ending() != Ending::complete) return;
        if (!folder.keeps(file->path())) file->commit();
        call.note("output", file->path().string());
    }
};

}  // namespace

UNSHIMMER_NODE(WriteTracks)

}  // namespace unshimmer::face
