#include "cli/safeguards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "lib/files/file.hpp"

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
