#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace unshimmer::cli {

Command restore_command() {
    return {
        .name = "restore",
        .summary = "Restore every face in a picture, a video or a folder.",
        .operands = {option::input},
        .options = {option::output,
                    {"method", "NAME", "none, fuse, gan, diffusion, enhance or a graph file (default gan)"},
                    {"frames", "N", "how many frames are fused for each face"},
                    {"faces", "DIR", "also write each track's best still, raw crop and uncertainty map"},
                    {"branches", "", "with --faces, write each of the network's branches too"},
                    {"blend", "X", "how much of the restored face to use, from 0 to 1 (default 1)"},
                    {"scale", "N", "enlarge the output N times"},
                    {"aligned", "", "each picture is one aligned face: detect nothing"},
                    {"plain", "", "give the network's bare output, with no detail kept or colour anchored"},
                    option::start,
                    option::end,
                    option::exclude_frames,
                    option::sequence,
                    option::rate,
                    option::stream,
                    option::pixel_aspect,
                    option::shard,
                    option::roi,
                    option::box,
                    option::track,
                    option::faces_from,
                    option::export_to,
                    option::model,
                    option::detector,
                    option::precision,
                    option::codec,
                    option::quality,
                    option::lossless,
                    option::overwrite,
                    option::resume,
                    option::graph},
        .examples = {"restore clip.mp4 -o restored.mp4 --faces stills",
                     "restore clip.mp4 -o fused.mkv --method fuse --lossless", "restore photos -o restored --resume"},
        .run = [](const Arguments& arguments) {
            if (arguments.has("branches") && !arguments.has("faces")) throw UsageError("--branches needs --faces DIR");
            refuse_idle_model(arguments, "gan");
            graph::Settings more;
            if (arguments.has("html")) more["stills"] = true;
            return run_and_summarise(arguments, "restore", more);
        }};
}

}  // namespace unshimmer::cli
