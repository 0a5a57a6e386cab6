#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace unshimmer::cli {
namespace {

const Names of_turbulence = joined({commands::of_air, commands::of_filming, commands::of_path});

int degrade(const Arguments& arguments) {
    return run_and_summarise(arguments, "degrade", commands::degrading(all_given(arguments)));
}

}  // namespace

Command degrade_command() {
    return {.name = "degrade",
            .summary = "Simulate turbulence, or the papers' ElasticAug, on pictures and videos.",
            .graphs = {"degrade"},
            .operands = {option::input},
            .options = {option::output, {"method", "NAME", "turbulence or elastic (default turbulence)", Option::own}},
            .listed = joined({{"frames"}, of_turbulence, {"preset"}, listed::reading, listed::writing}),
            .examples = {"degrade portrait.png -o far.mp4 --strength 4 --frames 32 --shrink 2",
                         "degrade clip.mp4 -o hot.mp4 --cn2 1e-14 --distance 1500 --diameter 0.12",
                         "degrade faces -o degraded --method elastic --seed 7"},
            .run = degrade};
}

}  // namespace unshimmer::cli
