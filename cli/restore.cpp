#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace unshimmer::cli {
namespace {

int restore(const Arguments& arguments) {
    // `steady` has that name for its folder, and here it is a method's switch.
    if (const auto stills = arguments.text("stills"); stills && stills != "true" && stills != "false")
        throw UsageError("--stills is for `steady`; did you mean `--faces " + *stills + "`?");
    graph::Settings more = commands::restoring(all_given(arguments));
    if (arguments.has("html") || arguments.has("case")) more["stills"] = true;
    Session session(arguments);
    const graph::RunResult result = session.run(session.load("restore", more));
    const Value summary = result.summary();
    if (summary.get_or("frames", 0L) > 0 && !summary.has("faces")) tell("warning: no face was found");
    session.print_summary(result);
    return session.status();
}

}  // namespace

Command restore_command() {
    Option output = option::output;
    output.help += "; leave it out to get only the stills of --faces";
    output.unless = "faces";
    return {
        .name = "restore",
        .summary = "Restore every face in a picture, a video or a folder.",
        .graphs = {"restore"},
        .operands = {option::input},
        .options = {output},
        .listed = joined({{"method", "frames", "scene", "faces", "branches", "blend", "scale", "model", "plain"},
                          listed::reading,
                          listed::finding,
                          listed::writing}),
        .examples = {"restore clip.mp4 -o restored.mp4 --faces stills", "restore clip.mp4 --faces stills --method fuse",
                     "restore clip.mp4 -o fused.mkv --method fuse --lossless", "restore photos -o restored --resume"},
        .run = restore};
}

}  // namespace unshimmer::cli
