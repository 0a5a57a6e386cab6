#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace unshimmer::cli {
namespace {

int restore(const Arguments& arguments) {
    if (arguments.has("branches") && !arguments.has("faces")) throw UsageError("--branches needs --faces DIR");
    graph::Settings more;
    if (arguments.has("html") || arguments.has("case")) more["stills"] = true;
    if (!arguments.has("output")) {
        for (const char* option : {"blend", "scale", "codec", "quality", "lossless"}) {
            if (arguments.has(option))
                throw UsageError(fmt::format("--{} needs -o OUTPUT, as it changes no still", option));
        }
        more["stills_only"] = true;
    }
    return run_and_summarise(arguments, "restore", more);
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
