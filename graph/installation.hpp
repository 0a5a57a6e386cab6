#pragma once

#include "graph/graph.hpp"

namespace unshimmer::graph {

/// A build tree or an installed one. Everything in it is found from one of its own files, so it can be moved.
class Installation {
public:
    /// `binary` is the program, in `bin`, or the engine's library, in `lib`.
    explicit Installation(const std::filesystem::path& binary)
        : prefix_(canonical(binary).parent_path().parent_path()) {}

    /// The plugins in `folders`, then in those of UNSHIMMER_PLUGIN_PATH, then the built-in ones.
    plugins::Registry load_plugins(const std::vector<std::filesystem::path>& folders) const;

    /// Where built-in graphs are found by name.
    std::vector<std::filesystem::path> graph_folders() const;

    /// A graph file that the user names, or else the built-in graph of that name.
    std::filesystem::path graph_file(const std::filesystem::path& path_or_name, const Role& role) const;

private:
    std::filesystem::path prefix_;
};

}  // namespace unshimmer::graph
