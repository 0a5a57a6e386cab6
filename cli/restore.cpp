#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace unshimmer::cli {

Command restore_command() {
    return {
        .name = "restore",
        .summary = "Restore every face in a picture, a video or a folder.",
        .graphs = {"restore"},
        .operands = {option::input},
        .options = {option::output},
        .listed = joined({{"method", "frames", "scene", "faces", "branches", "blend", "scale", "model", "plain"},
                          listed::reading,
                          listed::finding,
                          listed::writing}),
        .examples = {"restore clip.mp4 -o restored.mp4 --faces stills",
                     "restore clip.mp4 -o fused.mkv --method fuse --lossless", "restore photos -o restored --resume"},
        .run = [](const Arguments& arguments) {
            if (arguments.has("branches") && !arguments.has("faces")) throw UsageError("--branches needs --faces DIR");
            graph::Settings more;
            if (arguments.has("html") || arguments.has("case")) more["stills"] = true;
            return run_and_summarise(arguments, "restore", more);
        }};
}

}  // namespace unshimmer::cli
