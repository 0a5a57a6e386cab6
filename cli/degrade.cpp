#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace unshimmer::cli {
namespace {

const Names of_air{"strength", "aperture"};
const Names of_path{"distance", "diameter", "wavelength", "pixel"};
const Names of_turbulence =
    joined({of_air,
            {"sampling", "correlation", "noise", "sway", "shrink", "shake", "pan", "wind", "exposure", "cn2"},
            of_path});

/// An option that would have no effect is a mistake.
void refuse(const Arguments& arguments, const Names& names, const std::string& why) {
    for (const std::string& name : names) {
        if (arguments.has(name)) throw UsageError(fmt::format("--{} {}", name, why));
    }
}

int degrade(const Arguments& arguments) {
    const std::string method = arguments.text("method").value_or("turbulence");
    if (method == "elastic") {
        refuse(arguments, of_turbulence, "is for --method turbulence");
        return run_and_summarise(arguments, "degrade", {{"elastic", true}});
    }
    if (method != "turbulence") throw UsageError("--method is turbulence or elastic, not " + method);
    refuse(arguments, {"preset"}, "is for --method elastic");
    if (arguments.has("cn2")) {
        refuse(arguments, of_air, "follows from --cn2; give only one of them");
    } else {
        refuse(arguments, of_path, "needs --cn2");
    }
    return run_and_summarise(arguments, "degrade");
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
