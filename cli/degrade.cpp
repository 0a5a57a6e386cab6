#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace unshimmer::cli {
namespace {

const std::vector<Option> of_air{
    {"strength", "D_OVER_R0", "the aperture over Fried's parameter (default 3)"},
    {"aperture", "PX", "the aperture's width on the subject (default 64)"},
};

const std::vector<Option> of_path{
    {"distance", "M", "with --cn2: from the lens to the subject (default 1000)"},
    {"diameter", "M", "with --cn2: of the aperture (default 0.1)"},
    {"wavelength", "NM", "with --cn2: of the light (default 550)"},
    {"pixel", "MM", "with --cn2: a pixel's width on the subject, in place of --sampling"},
};

const std::vector<Option> of_turbulence{
    {"sampling", "X", "pixels in a Nyquist pixel of the lens (default 1)"},
    {"correlation", "X", "of the air from one frame to the next, from 0 to 1 (default 0.6)"},
    {"noise", "LEVELS", "the sensor's standard deviation, of 255 (default 2)"},
    {"sway", "PX", "how far the subject drifts to each side (default 0)"},
    {"shrink", "X", "make the frames this many times smaller first"},
    {"cn2", "X", "set the air by its structure constant and its path, in place of --strength and --aperture"},
};

const Option preset{"preset", "NAME", "for elastic: lttgan, atddpm or blind (default lttgan)"};

/// An option that would have no effect is a mistake.
void refuse(const Arguments& arguments, const std::vector<Option>& options, const std::string& why) {
    for (const Option& option : options) {
        if (arguments.has(option.name)) throw UsageError("--" + option.name + " " + why);
    }
}

int degrade(const Arguments& arguments) {
    const std::string method = arguments.text("method").value_or("turbulence");
    if (method == "elastic") {
        for (const auto& options : {of_air, of_path, of_turbulence})
            refuse(arguments, options, "is for --method turbulence");
        return run_and_summarise(arguments, "degrade", {{"elastic", true}});
    }
    if (method != "turbulence") throw UsageError("--method is turbulence or elastic, not " + method);
    refuse(arguments, {preset}, "is for --method elastic");
    if (arguments.has("cn2")) {
        refuse(arguments, of_air, "follows from --cn2; give only one of them");
    } else {
        refuse(arguments, of_path, "needs --cn2");
    }
    return run_and_summarise(arguments, "degrade");
}

}  // namespace

Command degrade_command() {
    std::vector<Option> options{option::output,
                                {"method", "NAME", "turbulence or elastic (default turbulence)", Option::own},
                                {"frames", "N", "make a video of N frames from each picture"}};
    for (const auto& more : {of_air, of_turbulence, of_path}) options.insert(options.end(), more.begin(), more.end());
    options.insert(options.end(),
                   {preset, option::start, option::end, option::exclude_frames, option::sequence, option::rate,
                    option::stream, option::pixel_aspect, option::shard, option::codec, option::quality,
                    option::lossless, option::overwrite, option::resume, option::graph});
    return {.name = "degrade",
            .summary = "Simulate turbulence, or the papers' ElasticAug, on pictures and videos.",
            .operands = {option::input},
            .options = options,
            .examples = {"degrade portrait.png -o far.mp4 --strength 4 --frames 32 --shrink 2",
                         "degrade clip.mp4 -o hot.mp4 --cn2 1e-14 --distance 1500 --diameter 0.12",
                         "degrade faces -o degraded --method elastic --seed 7"},
            .run = degrade};
}

}  // namespace unshimmer::cli
