#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace unshimmer::cli {

Command run_command() {
    return {
        .name = "run",
        .summary = "Run a graph, whose parameters are options too.",
        .graphs = {""},
        .operands = {{"graph", "GRAPH", "a graph file, or the name of a built-in graph", Option::own, true},
                     {"input", "INPUT", "the graph's parameter `input`"}},
        .options = {{"output,o", "OUTPUT", "the graph's parameter `output`"}},
        .examples = {"run restore --help", "run steady clip.mp4 -o out.mp4 --frames 21 --set steadied/sharp.amount=0.5",
                     "run mine.json clip.mp4 -o out.mp4 --plugins my-plugins"},
        .run = [](const Arguments& arguments) { return run_and_summarise(arguments, *arguments.text("graph")); }};
}

}  // namespace unshimmer::cli
