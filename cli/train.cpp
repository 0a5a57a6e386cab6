#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"
#include "graph/faults.hpp"

namespace unshimmer::cli {
namespace {

const std::vector<std::string> networks{"prior", "lttgan", "atddpm", "detector", "recogniser"};

/// Options that only some of the networks have.
struct Group {
    std::vector<std::string> networks;
    std::vector<Option> options;
};

const std::vector<Group> groups{
    {{"prior", "lttgan", "atddpm"}, {{"size", "PX", "the side of the faces: 128, 256 or 512 (default 128)"}}},
    {{"prior", "lttgan", "atddpm", "recogniser"},
     {{"aligned", "", "each picture is one aligned face: detect nothing"}, option::detector}},
    {{"lttgan", "atddpm"},
     {{"degradation", "KIND",
       "mix, elastic, turbulence, averaged, filmed, mild, lttgan, atddpm or blind (default mix)"},
      {"recogniser", "FILE", "an ONNX face recogniser for the identity loss (default: dlib's ResNet)"}}},
    {{"lttgan"},
     {{"prior", "FILE", "build on the frozen generator that `train prior` made"},
      {"forks", "N", "how many levels fork, from 0 to 5 (default 3)"},
      {"preset", "NAME", "the losses: recipe, lpips or paper (default recipe)"}}},
    {{"atddpm"}, {{"progressive", "", "go through the paper's three stages, within the one budget"}}},
    {{"recogniser"}, {{"teacher", "MODEL", "the ONNX recogniser to learn from (default mbf)"}}},
    {{"detector"}, {{"portraits", "DIR", "labelled portraits, to paste on the pictures that have no faces"}}},
};

void refuse_idle_options(const Arguments& arguments, const std::string& network) {
    for (const Group& group : groups) {
        for (const Option& option : group.options) {
            if (arguments.has(option.name) && std::ranges::count(group.networks, network) == 0)
                throw UsageError(
                    fmt::format("--{} is for {}, not {}", option.name, fmt::join(group.networks, ", "), network));
        }
    }
    arguments.refuse_together("steps", {"minutes"});
    arguments.refuse_together("start", {"model"});
    arguments.refuse_together("aligned", {"detector"});
}

std::string text_of(const Value& summary) {
    std::string text =
        fmt::format("{}: trained to step {} on {} examples, {:.1f} s", summary.get_or<std::string>("output", ""),
                    summary.get_or("steps", 0L), summary.get_or("trained_on", 0L), summary.get_or("seconds", 0.0));
    if (summary["scores"].size() > 0) text += fmt::format("\non {} held out:", summary.get_or("held_out", 0L));
    for (const auto& [name, score] : summary["scores"].fields())
        text += fmt::format(" {} {:.4g}", name, score.as<double>());
    return text;
}

int train(const Arguments& arguments) {
    const std::string network = arguments.text("network").value_or("");
    if (std::ranges::count(networks, network) == 0) throw UsageError(graph::unknown_name("network", network, networks));
    refuse_idle_options(arguments, network);

    graph::Settings more;
    if (const auto model = arguments.text("model")) more["start"] = *model;
    if (const auto threads = arguments.text("threads")) more["threads"] = *threads;
    Session session(arguments);
    const graph::RunResult result = session.run(session.load("train-" + network, more));
    const Value summary = result.summary().with("output", arguments.text("output"));
    if (summary.get_or("failed", 0) == 0 || arguments.has("json")) session.print(summary, text_of(summary));
    return session.status();
}

}  // namespace

Command train_command() {
    std::vector<Option> options{
        {"output,o", "FILE.safetensors",
         "the weights; a .checkpoint, a .csv of losses and a .png of samples go beside them", Option::setting, true},
        {"steps", "N", "the budget, in steps"},
        {"minutes", "N", "the budget, in time (default 30)"},
        {"resume", "", "go on from the checkpoint; what it has spent counts towards the budget"},
        {"start", "MODEL", "fine-tune these weights: a file, or a shipped model's name"},
        {"model", "MODEL", "the same as --start", Option::own},
        {"batch", "N", "how many examples make a step (default 12; 24 for the detector, 64 for the recogniser)"},
        {"rate", "X", "the learning rate at its peak (default: the network's own)"},
        {"device", "NAME", "cpu, cuda or cuda:N (default: CUDA where libtorch has it)"},
        {"precision", "NAME", "auto, fp32 or bf16 (default: bf16 where the device has it)"}};
    for (const Group& group : groups) {
        for (Option option : group.options) {
            option.help = fmt::format("for {}: {}", fmt::join(group.networks, ", "), option.help);
            options.push_back(option);
        }
    }
    options.insert(options.end(), {option::overwrite, option::graph});
    return {
        .name = "train",
        .summary = "Train or fine-tune a network on a folder of photographs.",
        .operands = {{"network", "NETWORK", "prior, lttgan, atddpm, detector or recogniser", Option::own, true},
                     {"input", "FOLDER", "photographs of faces; for the detector, with a faces.json", Option::setting,
                      true}},
        .options = options,
        .examples = {"train lttgan photos -o mine.safetensors --start lttgan --minutes 10",
                     "train atddpm crops -o big.safetensors --aligned --size 256 --progressive --steps 50000 --resume",
                     "train detector labelled -o finder.safetensors --start detector --minutes 20",
                     "train recogniser photos -o mine.safetensors --teacher big.onnx --start range-1"},
        .run = train};
}

}  // namespace unshimmer::cli
