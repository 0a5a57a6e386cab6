#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"
#include "graph/faults.hpp"

namespace unshimmer::cli {
namespace {

const std::vector<std::string> networks{"prior", "lttgan", "atddpm", "detector", "recogniser", "filter"};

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
    arguments.refuse_together("steps", {"minutes"});
    arguments.refuse_together("start", {"model"});
    arguments.refuse_together("aligned", {"detector"});

    graph::Settings more;
    if (const auto model = arguments.text("model")) more["start"] = *model;
    if (const auto threads = arguments.text("threads")) more["threads"] = *threads;
    Session session(arguments, OnSignal::abandon);
    const graph::RunResult result = session.run(session.load("train-" + network, more));
    const Value summary = result.summary().with("output", arguments.text("output"));
    if (summary.get_or("failed", 0) == 0 || arguments.has("json")) session.print(summary, text_of(summary));
    return session.status();
}

}  // namespace

Command train_command() {
    Names graphs;
    for (const std::string& network : networks) graphs.push_back("train-" + network);
    return {
        .name = "train",
        .summary = "Train or fine-tune a network on a folder of photographs.",
        .graphs = graphs,
        .operands = {{"network", "NETWORK", "prior, lttgan, atddpm, detector, recogniser or filter", Option::own, true},
                     {"input", "FOLDER",
                      "photographs of faces; for the detector, with a faces.json; for the filter, of anything",
                      Option::setting, true}},
        .options = {{"output,o", "FILE.safetensors",
                     "the weights; a .checkpoint, a .csv of losses and a .png of samples go beside them",
                     Option::setting, true},
                    {"model", "MODEL", "the same as --start", Option::own}},
        .listed = {"steps",     "minutes", "resume",      "start",    "batch",       "rate",       "device",
                   "precision", "size",    "aligned",     "detector", "degradation", "recogniser", "prior",
                   "forks",     "preset",  "progressive", "teacher",  "portraits",   "mine",       "features"},
        .examples = {"train lttgan photos -o mine.safetensors --start lttgan --minutes 10",
                     "train atddpm crops -o big.safetensors --aligned --size 256 --progressive --steps 50000 --resume",
                     "train detector labelled -o finder.safetensors --start detector-2 --mine detector-2",
                     "train recogniser photos -o mine.safetensors --teacher big.onnx --start range-1"},
        .run = train};
}

}  // namespace unshimmer::cli
