#include "cli/installation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.hpp"
#include "graph/installation.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;

graph::Installation installation() { return graph::Installation("/proc/self/exe"); }

void check_plugin_folder(const std::string& folder) {
    const auto about = [&](const char* fault) {
        return fmt::format("--plugins {}: {}; name the folder that holds the plugin's .so file, once it is built",
                           folder, fault);
    };
    std::error_code error;
    if (!fs::is_directory(folder, error))
        throw UsageError(about(fs::exists(folder, error) ? "this is a file" : "there is no such folder"));
    const auto is_plugin = [](const fs::path& file) { return file.extension() == ".so"; };
    if (std::ranges::none_of(fs::directory_iterator(folder, error), is_plugin) && !error)
        tell("warning: " + about("there is no plugin here"));
}

}  // namespace

plugins::Registry find_plugins(const Arguments& arguments) {
    const std::vector<std::string> folders = arguments.all("plugins");
    return installation().load_plugins({folders.begin(), folders.end()});
}

plugins::Registry load_plugins(const Arguments& arguments) {
    std::ranges::for_each(arguments.all("plugins"), check_plugin_folder);
    plugins::Registry registry = find_plugins(arguments);
    for (const std::string& fault : registry.faults()) tell("warning: " + fault);
    return registry;
}

std::vector<fs::path> graph_folders() { return installation().graph_folders(); }

fs::path graph_file(const std::string& path_or_name, const graph::Role& role) {
    return installation().graph_file(path_or_name, role);
}

}  // namespace unshimmer::cli
