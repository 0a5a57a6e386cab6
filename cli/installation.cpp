#include "cli/installation.hpp"

#include "cli/console.hpp"
#include "graph/installation.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;

graph::Installation installation() { return graph::Installation("/proc/self/exe"); }

}  // namespace

plugins::Registry load_plugins(const Arguments& arguments) {
    std::vector<fs::path> folders;
    for (const std::string& folder : arguments.all("plugins")) {
        if (!fs::is_directory(folder)) throw UsageError("--plugins: there is no folder " + folder);
        folders.emplace_back(folder);
    }
    plugins::Registry registry = installation().load_plugins(folders);
    for (const std::string& fault : registry.faults()) tell("warning: " + fault);
    return registry;
}

std::vector<fs::path> graph_folders() { return installation().graph_folders(); }

fs::path graph_file(const std::string& path_or_name) { return installation().graph_file(path_or_name); }

}  // namespace unshimmer::cli
