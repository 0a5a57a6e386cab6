#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/recognition.hpp"
#include "lib/recognise/gallery/gallery.hpp"

namespace unshimmer::cli {
namespace {

/// Settings that read the files of a gallery's people, under the names that it gives them. Each file was found to have
/// a subject once, and that is its most central face.
graph::Settings files_of(const std::string& gallery, const std::string& output) {
    if (std::error_code absent; std::filesystem::equivalent(gallery, output, absent))
        throw UsageError(output + ": is the input, which is never replaced; name another output");
    std::vector<std::string> files, names;
    for (const recognise::Entry& entry : recognise::read_gallery(gallery).entries) {
        files.push_back(std::filesystem::absolute(entry.file));  // so that a gallery cannot name an address
        names.push_back(entry.name);
    }
    if (files.empty()) throw UsageError(gallery + ": has no faces to describe again");
    return {{"input", files}, {"subjects", names}, {"subject", "central"}};
}

int enrol(const Arguments& arguments) {
    arguments.refuse_together("append", {"overwrite"});
    if (arguments.has("append") && arguments.has("report")) {
        throw UsageError(
            "a run that changes its own input cannot be replayed: enrol to a new file, and `merge` the two");
    }
    const std::string output = arguments.text("output").value_or("");
    if (std::filesystem::is_regular_file(output) && !std::filesystem::is_empty(output) && !is_gallery_file(output))
        throw UsageError(output + ": is not a gallery, so it is never replaced by one; name a .gallery file");
    if (is_gallery_file(output) && !arguments.has("append") && !arguments.has("overwrite"))
        throw UsageError(output + ": already exists; --append adds to it, and --overwrite replaces it");
    const std::string input = arguments.text("input").value_or("");
    graph::Settings more = is_gallery_file(input) ? files_of(input, output) : graph::Settings();
    if (const auto subject = arguments.text("subject")) more["subject"] = *subject;
    if (arguments.has("shard")) more["allow_empty"] = true;
    if (arguments.has("append") && std::filesystem::exists(output)) more["gallery"] = output;

    Session session(arguments, OnSignal::abandon);
    const Value summary = session.run(session.load("enrol", more)).summary();
    if (!summary.has("enrolled")) return input_failed;
    const auto count = [&](const char* key) { return summary.get<long>(key); };
    std::string text = fmt::format("enrolled {} of {} files", count("enrolled"), count("files"));
    if (summary.get<bool>("written")) {
        text += fmt::format("\n{}: people {}, faces {}\n{}", output, count("people"), count("entries"),
                            method_text(summary));
    } else {
        tell(output + ": was not written, as no file has a usable face");
    }
    session.print(summary, text);
    return summary["missed"].size() > 0 ? input_failed : session.status();
}

}  // namespace

Command enrol_command() {
    return {
        .name = "enrol",
        .summary = "Describe people's faces, and keep them in a gallery file.",
        .graphs = {"enrol"},
        .operands = {{"input", "INPUT",
                      "a picture, a video, a folder of them or a CSV list; or a gallery, to describe its files again",
                      Option::setting, true}},
        .options = {{"output,o", "FILE.gallery", "the gallery to write", Option::setting, true}, option::subject},
        .listed = joined({{"append"}, listed::describing}),
        .examples = {"enrol people -o people.gallery", "enrol newcomers.csv -o people.gallery --append",
                     "enrol old.gallery -o new.gallery"},
        .run = enrol};
}

}  // namespace unshimmer::cli
