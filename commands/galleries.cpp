#include "commands/galleries.hpp"

#include <fstream>

#include "lib/network/run/network.hpp"
#include "lib/recognise/gallery/gallery.hpp"

namespace unshimmer::commands {
namespace {

namespace fs = std::filesystem;

/// Settings that read the files of a gallery's people, under the names that it gives them. Each file was found to have
/// a subject once, and that is its most central face.
graph::Settings files_of(const std::string& gallery, const std::string& output) {
    if (std::error_code absent; fs::equivalent(gallery, output, absent))
        throw UsageError(output + ": is the input, which is never replaced; name another output");
    std::vector<std::string> files, names;
    for (const recognise::Entry& entry : recognise::read_gallery(gallery).entries) {
        files.push_back(fs::absolute(entry.file));  // so that a gallery cannot name an address
        names.push_back(entry.name);
    }
    if (files.empty()) throw UsageError(gallery + ": has no faces to describe again");
    return {{"input", files}, {"subjects", names}, {"subject", "central"}};
}

}  // namespace

bool is_gallery_file(const fs::path& path) {
    if (std::error_code unreachable; !fs::is_regular_file(path, unreachable)) return false;
    std::string start(recognise::gallery_magic.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return path.extension() == ".gallery" || start == recognise::gallery_magic;
}

graph::Settings enrolling(const graph::Settings& given) {
    const bool append = is_on(given, "append"), overwrite = is_on(given, "overwrite");
    if (append && overwrite) throw UsageError("give --append or --overwrite, not both");
    const std::string input = text_of(given, "input"), output = text_of(given, "output");
    if (fs::is_regular_file(output) && !fs::is_empty(output) && !is_gallery_file(output))
        throw UsageError(output + ": is not a gallery, so it is never replaced by one; name a .gallery file");
    if (is_gallery_file(output) && !append && !overwrite)
        throw UsageError(output + ": already exists; --append adds to it, and --overwrite replaces it");
    graph::Settings more = is_gallery_file(input) ? files_of(input, output) : graph::Settings();
    if (given.contains("subject")) more["subject"] = given.at("subject");
    if (given.contains("shard")) more["allow_empty"] = true;
    if (append && fs::exists(output)) more["gallery"] = output;
    return more;
}

void check_probe(const graph::Settings& given) {
    if (const std::string probe = text_of(given, "input"); is_gallery_file(probe))
        throw UsageError(probe + ": is a gallery, and the probe comes first: a picture, a video or a folder");
}

References::References(const Value& paths, const graph::Settings& given, const std::string& subject) {
    if (paths.kind() == Kind::text && is_gallery_file(paths.as<std::string>())) {
        gallery_ = paths.as<std::string>();
        return;
    }
    networks_ = std::make_unique<network::KeepLoaded>();
    folder_ = std::make_unique<PrivateFolder>();
    gallery_ = folder_->file("references.gallery");
    const std::string probe = text_of(given, "input");
    // References are never generated. They share the probe's networks, and none of the ways in which it is read.
    enrolling_ = {{"input", paths},
                  {"output", gallery_},
                  {"method", text_of(given, "method") == "none" ? "none" : "fuse"},
                  {"subject", text_of(given, "subject", subject)},
                  {"aligned", is_on(given, "aligned_references")},
                  {"gallery", is_gallery_file(probe) ? Value(probe) : Value()}};
}

References::~References() = default;

Value summary_of(const graph::RunResult& result) { return result.results.has("method") ? result.summary() : Value(); }

}  // namespace unshimmer::commands
