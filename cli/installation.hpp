#pragma once

#include "cli/command.hpp"
#include "graph/graph.hpp"

namespace unshimmer::cli {

/// The plugins in --plugins, then in UNSHIMMER_PLUGIN_PATH, then beside the program.
plugins::Registry find_plugins(const Arguments& arguments);

/// The same, having checked those folders. A plugin that is broken is told of.
plugins::Registry load_plugins(const Arguments& arguments);

/// Where built-in graphs are found by name.
std::vector<std::filesystem::path> graph_folders();

/// A graph file that the user names, or else the built-in graph of that name.
std::filesystem::path graph_file(const std::string& path_or_name, const graph::Role& role = {});

}  // namespace unshimmer::cli
