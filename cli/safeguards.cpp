#include "cli/safeguards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "nodes/files/file.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;

/// Neither needs to exist.
bool is_same_place(const fs::path& a, const fs::path& b) {
    if (a.empty() || b.empty()) return false;
    std::error_code error;
    const auto real = [&](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path), error) / ""; };
    return real(a) == real(b) && !error;
}

bool withholds_stills(const graph::GraphNode& node, std::size_t output) {
    if (node.type->name != "fuse" || node.type->outputs[output].name != "stills") return false;
    const auto& specs = node.type->params;
    const auto stills = std::ranges::find(specs, "stills", &plugins::ParamSpec::name);
    return stills != specs.end() && node.params[stills - specs.begin()].as<std::optional<bool>>() == false;
}

}  // namespace

std::set<std::string> paths_named_by(const graph::GraphNode& node, FileUse use) {
    std::set<std::string> paths;
    for (std::size_t i = 0; i < node.params.size(); ++i) {
        const Value& value = node.params[i];
        if (node.type->params[i].file_use != use) continue;
        for (const Value& path : value.kind() == Kind::list ? value.items() : std::vector{value}) {
            if (path.kind() == Kind::text) paths.insert(path.as<std::string>());
        }
    }
    return paths;
}

void refuse_shared_folders(const Arguments& arguments) {
    const auto refuse = [&](const char* option, const char* other, const char* harm) {
        const std::string folder = arguments.text(option).value_or("");
        if (is_same_place(folder, arguments.text(other).value_or("")))
            throw UsageError(fmt::format("--{} {}: {}; name another folder", option, folder, harm));
    };
    for (const char* option : {"faces", "export"}) {
        for (const char* input : {"input", "reference", "gallery"})
            refuse(option, input, "this is an input, and the next run would take the stills for its pictures");
    }
    refuse("export", "faces-from", "this would replace the tracks that --faces-from reads");
    refuse("faces", "export", "--export writes the stills too");
}

void refuse_idle_model(const Arguments& arguments, const std::string& default_method) {
    const std::string method = arguments.text("method").value_or(default_method);
    if (!arguments.has("model") || arguments.has("graph") || (method != "none" && method != "fuse")) return;
    throw UsageError(
        fmt::format("--model is the restorer's, and --method {} has none: choose gan, diffusion or enhance", method));
}

void refuse_missing_stills(const graph::Graph& graph) {
    std::vector<const graph::GraphNode*> starved_by;
    for (const graph::GraphNode& node : graph.nodes) {
        const graph::GraphNode* fuse = nullptr;
        for (std::size_t port = 0; port < node.inputs.size() && !fuse; ++port) {
            const auto& edge = node.inputs[port];
            if (!edge || node.type->inputs[port].optional) continue;
            const graph::GraphNode& feeder = graph.nodes[edge->node];
            fuse = withholds_stills(feeder, edge->port) ? &feeder : starved_by[edge->node];
        }
        const bool is_own_sink = node.type->outputs.empty() && node.name.find('/') == std::string::npos;
        if (fuse && is_own_sink) {
            throw graph::SetupError(fmt::format(
                R"(`{}` makes no stills, and `{}` needs them: set its `stills`, which a method must declare )"
                R"(and hand on to `fuse` as "stills": "$stills")",
                fuse->name, node.name));
        }
        starved_by.push_back(fuse);
    }
}

void InputGuard::admit(const graph::Graph& graph) {
    for (const graph::GraphNode& node : graph.nodes) read_.merge(paths_named_by(node, reads));
    for (const graph::GraphNode& node : graph.nodes) {
        for (const std::string& path : paths_named_by(node, writes)) {
            const auto is_it = [&](const std::string& input) { return is_same_place(input, path); };
            std::error_code unreachable;
            if (files::is_standard_stream(path) || !fs::is_regular_file(path, unreachable)) continue;
            if (std::ranges::any_of(read_, is_it))
                throw graph::SetupError(path + ": is the input, which is never replaced; name another output");
        }
    }
}

}  // namespace unshimmer::cli
