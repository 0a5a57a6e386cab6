#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/recognition.hpp"

namespace unshimmer::cli {
namespace {

int enrol(const Arguments& arguments) {
    if (arguments.has("append") && arguments.has("report")) {
        throw UsageError(
            "a run that changes its own input cannot be replayed: enrol to a new file, and `merge` the two");
    }
    const std::string output = arguments.text("output").value_or("");
    const graph::Settings more = commands::enrolling(all_given(arguments));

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
