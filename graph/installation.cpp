#include "graph/installation.hpp"

#include <cstdlib>
#include <sstream>

namespace unshimmer::graph {

namespace fs = std::filesystem;

plugins::Registry Installation::load_plugins(const std::vector<fs::path>& folders) const {
    plugins::Registry registry;
    for (const fs::path& folder : folders) registry.load_folder(folder);
    const char* const variable = std::getenv("UNSHIMMER_PLUGIN_PATH");
    std::istringstream listed(variable ? variable : "");
    for (std::string folder; std::getline(listed, folder, ':');) {
        if (!folder.empty()) registry.load_folder(folder);  // to a shell, an empty one is the current folder
    }
    registry.mark_third_party();
    registry.load_folder(prefix_ / "lib/unshimmer");
    return registry;
}

std::vector<fs::path> Installation::graph_folders() const {
    const fs::path graphs = prefix_ / "share/unshimmer/graphs";
    return {graphs / "methods", graphs};
}

fs::path Installation::graph_file(const fs::path& path_or_name, const Role& role) const {
    const bool is_path =
        path_or_name.has_extension() || path_or_name.has_parent_path() || is_regular_file(path_or_name);
    return is_path ? path_or_name : find_graph(path_or_name, graph_folders(), role);
}

}  // namespace unshimmer::graph
