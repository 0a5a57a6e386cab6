#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace unshimmer::cli {

Command steady_command() {
    return {.name = "steady",
            .summary = "Steady and sharpen whole frames, and fuse a still of each clip. It generates nothing.",
            .graphs = {"steady"},
            .operands = {option::input},
            .options = {{"output,o", "OUTPUT", "the video or the folder to write", Option::setting}},
            .listed = joined({{"stills", "frames", "smoothing", "amount", "filter"}, listed::reading, listed::writing}),
            .examples = {"steady road.mp4 -o steady.mp4", "steady sign.mp4 --stills stills",
                         "steady clips -o steadied --stills stills --resume"},
            .run = [](const Arguments& arguments) {
                if (!arguments.has("output") && !arguments.has("stills") && !arguments.has("graph"))
                    throw UsageError("give -o OUTPUT for a video, --stills DIR for a picture, or both");
                return run_and_summarise(arguments, "steady");
            }};
}

}  // namespace unshimmer::cli
