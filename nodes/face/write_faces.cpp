// Saves each track's still as lossless pictures, named CLIP-trackN-WHAT.png:
//
//   generated     the restored face, if a generative model touched it; its metadata says so too
//   restored      the restored face otherwise
//   raw           the crop of the track's best frame
//   uncertainty   the restorer's spread, if it has one, on a fixed scale from black to white
//   generated-branchK   each of the faces that were averaged, on request
//
// A face that `embed` has described gets a .npy file beside its restored and its raw picture.

#include <fmt/format.h>

#include <map>
#include <opencv2/core.hpp>
#include <unshimmer/plugin.hpp>

#include "kit/face_records.hpp"
#include "lib/files/npy.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/media/picture/label.hpp"
#include "lib/media/picture/picture.hpp"
#include "output_folder.hpp"

namespace unshimmer::face {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view track_mark = "-track";

/// The clips that already have faces in a folder, each with one of its files.
std::map<std::string, fs::path> saved_in(const fs::path& folder) {
    std::map<std::string, fs::path> saved;
    std::error_code missing;
    for (const fs::path& file : fs::directory_iterator(folder, missing)) {
        const std::string name = file.filename().string();
        const std::size_t mark = name.rfind(track_mark);
        if (mark != name.npos && name.ends_with(".png")) saved[name.substr(0, mark)] = file;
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
    Input faces{"faces", "faces", needs("crop", "raw", "track", "frame")};

    /// How many tracks a clip has is not known yet, so any file of an earlier run on it is in the way.
    std::vector<bool> plan(const std::vector<Value>& clips, Call&) const {
        std::map<fs::path, std::map<std::string, fs::path>> folders;
        for (const Value& clip : clips) {
            const fs::path stem = folder.stem_of(clip);
            const auto [listed, is_new] = folders.try_emplace(stem.parent_path());
            if (is_new) listed->second = saved_in(listed->first);
            const auto saved = listed->second.find(stem.filename().string());
            files::check_output(saved == listed->second.end() ? fs::path(stem) += track_mark : saved->second,
                                folder.existing());
        }
        return {};
    }

    void process(Call& call) const {
        for (const Face& face : call.get(faces).items()) {
            if (is_ok(face)) save_all(face, call);
        }
    }

    void save_all(const Face& face, Call& call) const {
        const std::string result = is_generated(face) ? "generated" : "restored";
        if (!every_frame || face["crop"].handle() != face["raw"].handle()) {
            save_picture(face, result, imaging::checked_crop(face.image("crop")), call);
        }
        save_picture(face, "raw", face.image("raw"), call);
        if (face.has("spread")) save_picture(face, "uncertainty", face.image("spread") / imaging::white_spread, call);
        if (face.has("embedding")) save(face, result + ".npy", npy_of(face["embedding"]), call);
        if (face.has("raw_embedding")) save(face, "raw.npy", npy_of(face["raw_embedding"]), call);
        if (!branches) return;
        if (!face.has("branches")) call.warn("the restorer gives no branches, so none are saved");
        for (int number = 0; const Value& branch : face["branches"].items()) {
            save_picture(face, fmt::format("generated-branch{}", ++number), branch.as<cv::Mat>(), call);
        }
    }

    void save_picture(const Face& face, const std::string& what, const cv::Mat& image, Call& call) const {
        const int depth = face.get_or("bits", 8) > 8 ? CV_16U : CV_8U;
        media::Picture picture{imaging::converted(image, CV_MAKETYPE(depth, image.channels()))};
        if (what.starts_with("generated")) picture.metadata.xmp = media::labelled_xmp("");
        const auto warn = [&](const std::string& message) { call.warn(message); };
        save(face, what + ".png", media::encode_picture(what + ".png", picture, {}, warn), call);
    }

    void save(const Face& face, const std::string& ending, const std::string& bytes, Call& call) const {
        const std::string moment = every_frame ? fmt::format("-frame{:06}", face.get<std::int64_t>("frame")) : "";
        const fs::path file = folder.stem_of(call.clip()) +=
            fmt::format("{}{}{}-{}", track_mark, face.get<int>("track"), moment, ending);
        if (!folder.keeps(file)) files::write_file(file, bytes, folder.existing());
        call.note("output", file.string());
    }
};

}  // namespace

UNSHIMMER_NODE(WriteFaces)

}  // namespace unshimmer::face
