#include "commands/safeguards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "lib/files/address.hpp"
#include "lib/files/file.hpp"
#include "lib/files/folder.hpp"
#include "lib/files/list.hpp"

namespace unshimmer::commands {
namespace {

namespace fs = std::filesystem;

/// Neither needs to exist.
bool is_same_place(const fs::path& a, const fs::path& b) {
    if (a.empty() || b.empty()) return false;
    std::error_code error;
    const auto real = [&](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path), error) / ""; };
    return real(a) == real(b) && !error;
}

/// Whether a listing of `folder` would reach `path`, as it is typed or as its links lead.
bool is_listed_with(const fs::path& path, const fs::path& folder) {
    const auto is_below = [&](fs::path place) {
        if (!place.has_filename()) place = place.parent_path();
        for (; !is_same_place(place, folder); place = place.parent_path()) {
            if (!place.has_relative_path() || files::is_passed_over(place.filename())) return false;
        }
        return true;
    };
    std::error_code unreachable;
    return is_below(fs::absolute(path).lexically_normal()) ||
           is_below(fs::weakly_canonical(fs::absolute(path), unreachable));
}

/// Those in a path or a list of them, without the secrets of an address.
std::set<std::string> paths_in(const Value& value) {
    std::set<std::string> paths;
    for (const Value& path : value.kind() == Kind::list ? value.items() : std::vector{value}) {
        if (path.kind() == Kind::text) paths.insert(files::without_secrets(path.as<std::string>()));
    }
    return paths;
}

/// The folders that the command reads pictures from, named on its line or in its lists.
std::vector<fs::path> input_folders(const graph::Settings& given) {
    std::vector<fs::path> paths;
    std::error_code unreachable;
    std::set<std::string> named;
    for (const char* option : {"input", "reference", "gallery"}) {
        if (given.contains(option)) named.merge(paths_in(given.at(option)));
    }
    for (const fs::path path : named) {
        paths.push_back(path);
        if (!files::is_list(path) || !fs::is_regular_file(path, unreachable)) continue;
        for (const files::ListedPath& row : files::read_list(path)) paths.push_back(row.path);
    }
    std::erase_if(paths, [&](const fs::path& path) { return !fs::is_directory(path, unreachable); });
    return paths;
}

}  // namespace

std::set<std::string> paths_named_by(const graph::GraphNode& node, FileUse use) {
    std::set<std::string> paths;
    for (std::size_t i = 0; i < node.params.size(); ++i) {
        if (node.type->params[i].file_use == use) paths.merge(paths_in(node.params[i]));
    }
    return paths;
}

void refuse_shared_folders(const graph::Settings& given) {
    for (const char* option : {"faces", "export", "case"}) {
        const std::string folder = text_of(given, option);
        if (folder.empty()) continue;
        for (const fs::path& input : input_folders(given)) {
            if (!is_listed_with(folder, input)) continue;
            throw UsageError(fmt::format(
                "--{} {}: this is {}, and the next run would take the stills for its pictures; name a folder outside "
                "it",
                option, folder, is_same_place(folder, input) ? "an input" : "inside the input " + input.string()));
        }
    }
    const auto refuse = [&](const char* option, const char* other, const char* harm) {
        const std::string folder = text_of(given, option);
        if (is_same_place(folder, text_of(given, other)))
            throw UsageError(fmt::format("--{} {}: {}; name another folder", option, folder, harm));
    };
    refuse("export", "faces_from", "this would replace the tracks that --faces-from reads");
    refuse("faces", "export", "--export writes the stills too");
}

void InputGuard::admit(const graph::Graph& graph) {
    for (const graph::GraphNode& node : graph.nodes) read_.merge(paths_named_by(node, reads));
    for (const graph::GraphNode& node : graph.nodes) {
        for (const std::string& path : paths_named_by(node, writes)) {
            if (files::is_address(path)) throw graph::SetupError(path + ": nothing is sent to an address; name a file");
            const auto is_it = [&](const std::string& input) { return is_same_place(input, path); };
            std::error_code unreachable;
            if (files::is_standard_stream(path) || !fs::is_regular_file(path, unreachable)) continue;
            if (std::ranges::any_of(read_, is_it))
                throw graph::SetupError(path + ": is the input, which is never replaced; name another output");
        }
    }
}

}  // namespace unshimmer::commands
