#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/installation.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"

namespace unshimmer::cli {
namespace {

int check(const Arguments& arguments) {
    arguments.refuse_together("dot", {"json"});
    const plugins::Registry registry = load_plugins(arguments);
    const std::filesystem::path file = graph_file(*arguments.text("graph"));
    const graph::Graph graph =
        graph::load_graph(file, registry, {settings_of(arguments), graph_folders(), /*allow_unset=*/true});

    if (arguments.has("dot")) {
        fmt::print("{}", graph::to_dot(graph));
    } else {
        print_result(arguments, Value::record({{"graph", file.string()}, {"nodes", graph.nodes.size()}}),
                     fmt::format("{}: no faults in its {}", file.string(), counted(std::ssize(graph.nodes), "node")));
    }
    return done;
}

}  // namespace

Command check_command() {
    return {.name = "check",
            .summary = "List every fault of a graph, without running it.",
            .operands = {{"graph", "GRAPH", "a graph file, or the name of a built-in graph", Option::own, true}},
            .options = {{"dot", "", "print the graph for Graphviz", Option::own},
                        option::json,
                        option::set,
                        option::plugins},
            .examples = {"check mine.json", "check restore --set method=fuse --dot | dot -Tsvg > restore.svg"},
            .run = check};
}

}  // namespace unshimmer::cli
