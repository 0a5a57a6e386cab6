#include "cli/evidence/redirection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "lib/files/address.hpp"
#include "lib/files/file.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;
using graph::Json;

/// A replay is on the processor, where a node with no `model` may choose another than it did on a GPU.
void name_models_of_gpu(graph::Graph& graph, const Json& models) {
    for (const Json& model : models) {
        const auto node = std::ranges::find(graph.nodes, model.value("node", ""), &graph::GraphNode::name);
        if (node == graph.nodes.end() || !model.value("backend", "").starts_with("CUDA")) continue;
        for (std::size_t i = 0; i < node->params.size(); ++i) {
            if (node->type->params[i].name == "model" && node->params[i].is_nothing())
                node->params[i] = fs::path(model.at("path").get<std::string>()).stem().string();
        }
    }
}

[[noreturn]] void refuse_stream(const std::string& path) {
    throw graph::SetupError(
        fmt::format("this run cannot be replayed, as it read the stream {}, which left no file to "
                    "check: save the stream as a file, and record a run on that",
                    files::without_secrets(path)));
}

/// A report may come from anyone, so this also keeps it from having an address or a camera opened.
void refuse_if_unrepeatable(const Json& recorded) {
    for (const Json& input : recorded.at("inputs")) {
        if (input.contains("stream")) refuse_stream(input.at("path"));
    }
    for (const Json& clip : recorded.at("clips")) {
        if (files::is_stream(clip.value("path", ""))) refuse_stream(clip.at("path"));
        if (clip.at("status") == "stopped") {
            throw graph::SetupError(
                "this run cannot be replayed, as it was interrupted: record it again, with --end to read only a part");
        }
    }
}

}  // namespace

void Redirection::apply(graph::Graph& graph, const Json& recorded, const Whereabouts& whereabouts) {
    std::set<Json> models;
    for (const Json& model : recorded.at("models")) models.insert(model.at("path"));
    for (graph::GraphNode& node : graph.nodes) {
        for (std::size_t i = 0; i < node.params.size(); ++i) {
            const FileUse use = models.contains(graph::to_json(node.params[i])) ? reads : node.type->params[i].file_use;
            if (use != no_file) node.params[i] = redirected(node.params[i], use, whereabouts);
        }
    }
    refuse_if_unrepeatable(recorded);
    name_models_of_gpu(graph, recorded.at("models"));
}

Value Redirection::redirected(const Value& param, FileUse use, const Whereabouts& whereabouts) {
    if (param.kind() == Kind::list) {
        std::vector<Value> items = param.items();
        for (Value& item : items) item = redirected(item, use, whereabouts);
        return items;
    }
    if (param.kind() != Kind::text || param.size() == 0) return param;
    const auto path = param.as<std::string>();
    if (files::is_standard_stream(path)) {
        throw graph::SetupError(
            fmt::format("this run cannot be replayed, as it {}, which left no file to check: record it again with "
                        "a file in place of `-`",
                        use == writes ? "wrote to standard output" : "read standard input"));
    }
    if (use == reads && files::is_stream(path)) refuse_stream(path);
    if (use == writes) {
        const fs::path folder = folder_.file(std::to_string(moved_.size()));
        fs::create_directories(folder);
        moved_.try_emplace(path, folder / fs::absolute(path).lexically_normal().filename());
    }
    return moved_.contains(path) ? moved_.at(path).string() : whereabouts.input(path);
}

fs::path Redirection::moved(const fs::path& path) const {
    fs::path nearest, found;
    for (const auto& [from, to] : moved_) {
        const fs::path rest = path.lexically_relative(from);
        if (rest.empty() || *rest.begin() == ".." ||
            (!found.empty() && rest.native().size() >= nearest.native().size()))
            continue;
        nearest = rest;
        found = rest == "." ? to : to / rest;
    }
    return found;
}

void replace_outdated_list(graph::GraphNode& source, const Json& clips, const Whereabouts& whereabouts) {
    const auto& specs = source.type->params;
    const auto path = std::ranges::find(specs, reads, &plugins::ParamSpec::file_use);
    const auto subjects = std::ranges::find(specs, "subjects", &plugins::ParamSpec::name);
    const auto& [from, to] = whereabouts.move();
    if (path == specs.end() || subjects == specs.end() || from == to || clips.empty() || !clips[0].contains("path"))
        return;
    Value& named = source.params[path - specs.begin()];
    if (named.kind() != Kind::text) return;
    const fs::path list = named.as<std::string>();
    if (strcasecmp(list.extension().c_str(), ".csv") != 0 || !fs::is_regular_file(list) ||
        files::read_file(list).find(from) == std::string::npos)
        return;

    std::vector<std::string> paths, names;
    for (std::size_t i = 0; i < clips.size(); ++i) {
        if (clips[i].value("stream", 0) > 0 && i > 0 && clips[i - 1].at("path") == clips[i].at("path")) continue;
        paths.push_back(whereabouts.input(clips[i].at("path")));
        names.push_back(clips[i].at("subject"));
    }
    named = paths;
    source.params[subjects - specs.begin()] = names;
}

}  // namespace unshimmer::cli
