// Saves each track's still as lossless pictures, named CLIP-trackN-WHAT.png:
//
//   generated     the restored face, if a generative model touched it
//   restored      the restored face otherwise
//   raw           the crop of the track's best frame
//   uncertainty   the restorer's spread, if it has one, on a fixed scale from black to white
//   generated-branchK   each of the faces that were averaged, on request
//
// A picture with generated pixels says so in its metadata, as does a raw one from a labelled input. A face that `embed`
// has described gets a .npy file beside its restored and its raw picture. Once a clip is complete, the files that an
// earlier run saved for it, and this one has not, are removed. Each still is announced as `saved` once it is written.

#include <fmt/format.h>

#include <map>
#include <regex>
#include <unshimmer/plugin.hpp>

#include "kit/events.hpp"
#include "kit/face_pictures.hpp"
#include "kit/face_records.hpp"
#include "kit/output_folder.hpp"
#include "lib/files/npy.hpp"
#include "lib/files/stamp.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::face {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view track_mark = "-track";

using Saved = std::map<fs::path, std::optional<files::Stamp>>;

/// The files in a folder that are named as this node names them, by their clips.
std::map<std::string, Saved> saved_in(const fs::path& folder) {
    static const std::regex ending(
        R"(-track\d+(-frame\d+)?-(generated(-branch\d+)?|restored|raw|uncertainty)\.(png|npy))");
    std::map<std::string, Saved> saved;
    std::error_code missing;
    for (const fs::path& file : fs::directory_iterator(folder, missing)) {
        const std::string name = file.filename().string();
        const std::size_t mark = name.rfind(track_mark);
        if (mark != name.npos && std::regex_match(name.substr(mark), ending))
            saved[name.substr(0, mark)][file] = files::stamp_of(file);
    }
    return saved;
}

std::string npy_of(const Value& embedding) {
    const std::vector<float> descriptor = embedding.image("descriptor");
    return files::to_npy(descriptor, {descriptor.size()});
}

struct WriteFaces {
    static constexpr auto name = "write-faces";
    static constexpr auto help = "Saves each track's restored still beside its raw crop and its uncertainty map.";

    OutputFolder folder;
    Param<bool> branches{"branches", false, "also save each of the faces that the restorer averaged"};
    Param<bool> every_frame{"every_frame", false, "the faces are not stills: put each one's frame number in its name"};
    Param<int> least_side{"least_side",
                          0,
                          {0, 4096},
                          "enlarge a smaller face to this side, unless it is generated or a whole frame",
                          "px"};
    Input faces{"faces", "faces", needs("crop", "raw", "track", "frame")};

    std::map<fs::path, std::map<std::string, Saved>> earlier;  ///< by folder, as they were before the run

    /// How many tracks a clip has is not known yet, so any file of an earlier run on it is in the way.
    std::vector<bool> plan(const std::vector<Value>& clips, Call&) {
        for (const Value& clip : clips) {
            fs::path stem = folder.stem_of(clip);
            if (!earlier.contains(stem.parent_path())) earlier[stem.parent_path()] = saved_in(stem.parent_path());
            const Saved saved = earlier_files(clip);
            files::check_output(saved.empty() ? stem += track_mark : saved.begin()->first, folder.existing());
        }
        return {};
    }

    Saved earlier_files(const Value& clip) const {
        const fs::path stem = folder.stem_of(clip);
        const auto listed = earlier.find(stem.parent_path());
        return listed != earlier.end() && listed->second.contains(stem.filename()) ? listed->second.at(stem.filename())
                                                                                   : Saved();
    }

    files::Origin open(Call& call) const { return OutputFolder::origin_of(call.clip()); }

    void process(files::Origin& origin, Call& call) const {
        for (const Face& face : call.get(faces).items()) {
            if (!is_ok(face)) continue;
            std::vector<std::string> paths;
            for (const auto& [ending, bytes] : files_of(enlarged(face), call)) {
                const fs::path file = name_of(face, ending, call.clip());
                if (!folder.keeps(file, origin)) {
                    files::write_file(file, bytes, folder.existing());
                    origin.mark(file);
                }
                call.note("output", paths.emplace_back(file));
            }
            if (!every_frame) announce(call, "saved", Value::record({{"track", face["track"]}, {"paths", paths}}));
        }
    }

    /// A generated face has the size that its network gave it, and a whole frame must still fit its input.
    Face enlarged(Face face) const {
        const cv::Size size = face.image("crop").size();
        const int side = std::max(size.width, size.height);
        if (side >= least_side || is_generated(face) || is_whole(face)) return face;
        for (const char* key : {"crop", "raw", "spread"}) {
            if (face.has(key))
                face = face.with(key, imaging::clamped(imaging::resample(face.image(key), size * *least_side / side)));
        }
        return face;
    }

    /// Another node may save in the same folder. What either has written again has a new stamp.
    void close(files::Origin& origin, Call& call) const {
        if (call.ending() == Ending::stopped) mark_partial(call.clip());
        if (call.ending() != Ending::complete) return;
        for (const auto& [file, stamp] : earlier_files(call.clip())) {
            if (files::stamp_of(file) == stamp && !folder.keeps(file, origin)) fs::remove(file);
        }
    }

    /// A stop ends tracks early, so a run that resumes must not keep what this one saved of the clip.
    void mark_partial(const Value& clip) const {
        const fs::path stem = folder.stem_of(clip);
        const Saved before = earlier_files(clip);
        std::map<std::string, Saved> now = saved_in(stem.parent_path());
        for (const auto& [file, stamp] : now[stem.filename()]) {
            if (!before.contains(file) || before.at(file) != stamp) files::Origin::mark_partial(file);
        }
    }

    /// Their bytes, by the endings of their names.
    std::map<std::string, std::string> files_of(const Face& face, Call& call) const {
        const std::string result = is_generated(face) ? "generated" : "restored";
        std::map<std::string, std::string> all{{"raw.png", raw_png(face, call)}};
        if (!every_frame || face["crop"].handle() != face["raw"].handle()) all[result + ".png"] = crop_png(face, call);
        if (face.has("spread")) all["uncertainty.png"] = spread_png(face, call);
        if (face.has("embedding")) all[result + ".npy"] = npy_of(face["embedding"]);
        if (face.has("raw_embedding")) all["raw.npy"] = npy_of(face["raw_embedding"]);
        if (!branches) return all;
        if (!face.has("branches")) call.warn("the restorer gives no branches, so none are saved");
        for (int number = 0; const Value& branch : face["branches"].items())
            all[fmt::format("generated-branch{}.png", ++number)] = png_of(face, branch.as<cv::Mat>(), true, call);
        return all;
    }

    fs::path name_of(const Face& face, const std::string& ending, const Value& clip) const {
        const std::string moment = every_frame ? fmt::format("-frame{:06}", face.get<std::int64_t>("frame")) : "";
        return folder.stem_of(clip) += fmt::format("{}{}{}-{}", track_mark, face.get<int>("track"), moment, ending);
    }
};

}  // namespace

UNSHIMMER_NODE(WriteFaces)

}  // namespace unshimmer::face
