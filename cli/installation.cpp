#include "cli/installation.hpp"

#include <cstdlib>
#include <sstream>

#include "cli/console.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;

fs::path prefix() { return fs::canonical("/proc/self/exe").parent_path().parent_path(); }

}  // namespace

plugins::Registry load_plugins(const Arguments& arguments) {
    plugins::Registry registry;
    for (const std::string& folder : arguments.all("plugins")) {
        if (!fs::is_directory(folder)) throw UsageError("--plugins: there is no folder " + folder);
        registry.load_folder(folder);
    }
    const char* const variable = std::getenv("UNSHIMMER_PLUGIN_PATH");
    std::istringstream folders(variable ? variable : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (!folder.empty()) registry.load_folder(folder);  // to a shell, an empty one is the current folder
    }
    registry.load_folder(prefix() / "lib/unshimmer");
    for (const std::string& fault : registry.faults()) tell("warning: " + fault);
    return registry;
}

std::vector<fs::path> graph_folders() {
    const fs::path graphs = prefix() / "share/unshimmer/graphs";
    return {graphs / "methods", graphs};
}

fs::path graph_file(const std::string& path_or_name) {
    const fs::path path = path_or_name;
    const bool is_path = path.has_extension() || path.has_parent_path() || fs::is_regular_file(path);
    return is_path ? path : graph::find_graph(path_or_name, graph_folders());
}

}  // namespace unshimmer::cli
