// Saves each track's still as lossless pictures, named CLIP-trackN-WHAT.png:
//
//   generated     the restored face, if a generative model touched it; its metadata says so too
//   restored      the restored face otherwise
//   raw           the crop of the track's best frame
//   uncertainty   the restorer's spread, if it has one, on a fixed scale from black to white
//   generated-branchK   each of the faces that were averaged, on request

#include <fmt/format.h>

#include <map>
#include <opencv2/core.hpp>
#include <unshimmer/plugin.hpp>

#include "nodes/face/records.hpp"
#include "nodes/imaging/pixels.hpp"
#include "nodes/media/picture.hpp"

namespace unshimmer::face {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view track_mark = "-track";

/// IPTC's term for a photograph that a generative model has changed.
constexpr auto generated_xmp =
    R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
    R"(<rdf:Description rdf:about="" xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" )"
    R"(Iptc4xmpExt:DigitalSourceType="http://cv.iptc.org/newscodes/digitalsourcetype/)"
    R"(compositeWithTrainedAlgorithmicMedia"/></rdf:RDF></x:xmpmeta>)";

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

struct WriteFaces {
    static constexpr auto name = "write-faces";
    static constexpr auto help = "Saves each track's restored still beside its raw crop and its uncertainty map.";

    Param<std::string> path{"path", required, "the folder to save in", writes};
    Param<bool> branches{"branches", false, "also save each of the faces that the restorer averaged"};
    Param<bool> overwrite{"overwrite", false, "replace files that are already there"};
    Param<bool> resume{"resume", false, "replace the files of clips that an earlier run did not finish"};
    Input faces{"faces", "faces", needs("crop", "raw", "track")};

    files::Existing existing() const {
        return overwrite || resume ? files::Existing::replace : files::Existing::refuse;
    }

    fs::path stem_of(const Value& clip) const { return fs::path(*path) / clip.get<std::string>("name"); }

    /// How many tracks a clip has is not known yet, so any file of an earlier run on it is in the way.
    std::vector<bool> plan(const std::vector<Value>& clips, Call&) const {
        std::map<fs::path, std::map<std::string, fs::path>> folders;
        for (const Value& clip : clips) {
            const fs::path stem = stem_of(clip);
            const auto [folder, is_new] = folders.try_emplace(stem.parent_path());
            if (is_new) folder->second = saved_in(folder->first);
            const auto saved = folder->second.find(stem.filename().string());
            files::check_output(saved == folder->second.end() ? file_of(stem, 1, "raw") : saved->second, existing());
        }
        return {};
    }

    void process(Call& call) const {
        for (const Face& face : call.get(faces).items()) {
            if (is_usable(face)) save_all(face, call);
        }
    }

    void save_all(const Face& face, Call& call) const {
        const auto save = [&](const std::string& what, const cv::Mat& image) {
            const int depth = face.get_or("bits", 8) > 8 ? CV_16U : CV_8U;
            media::Picture picture{imaging::converted(image, CV_MAKETYPE(depth, image.channels()))};
            if (what.starts_with("generated")) picture.metadata.xmp = generated_xmp;
            const fs::path file = file_of(stem_of(call.clip()), face.get<int>("track"), what);
            const auto warn = [&](const std::string& message) { call.warn(message); };
            files::write_file(file, media::encode_picture(file, picture, {}, warn), existing());
        };
        save(face.get_or("generated", false) ? "generated" : "restored", face.image("crop"));
        save("raw", face.image("raw"));
        if (face.has("spread")) save("uncertainty", face.image("spread") / imaging::white_spread);
        if (!branches) return;
        if (!face.has("branches")) call.warn("the restorer gives no branches, so none are saved");
        int number = 0;
        for (const Value& branch : face["branches"].items()) {
            save(fmt::format("generated-branch{}", ++number), branch.as<cv::Mat>());
        }
    }

    static fs::path file_of(fs::path stem, int track, std::string_view what) {
        return stem += fmt::format("{}{}-{}.png", track_mark, track, what);
    }
};

}  // namespace

UNSHIMMER_NODE(WriteFaces)

}  // namespace unshimmer::face
