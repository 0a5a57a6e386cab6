#include "cli/evidence/record.hpp"

#include <fmt/chrono.h>
#include <oneapi/tbb/version.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <opencv2/core/utility.hpp>

#include "cli/evidence/report.hpp"
#include "cli/safeguards.hpp"
#include "graph/snapshot.hpp"
#include "lib/files/sha256.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;
using graph::Json;
using Paths = std::set<std::string>;

constexpr auto faces_type = "faces";

Json hashed(const Paths& paths) {
    Json files = Json::array();
    for (const std::string& path : paths) files.push_back({{"path", path}, {"sha256", hash_of(path)}});
    return files;
}

/// A file, or every file below a folder.
void add_files(const fs::path& path, Paths& paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
        paths.insert(path);
        return;
    }
    for (const auto& entry : fs::recursive_directory_iterator(path, error)) {
        if (entry.is_regular_file(error)) paths.insert(entry.path());
    }
}

/// Of the folder that the clips came from, only the clips count: another shard has the rest.
Paths inputs_of(const graph::Graph& graph, const graph::RunResult& result) {
    Paths inputs;
    for (const graph::ClipResult& clip : result.clips) {
        if (clip.clip["path"].kind() == Kind::text) add_files(clip.clip.get<std::string>("path"), inputs);
    }
    const auto holds_a_clip = [clips = inputs](const std::string& path) {
        const std::string folder = fs::path(path) / "";
        const auto first = clips.lower_bound(folder);
        return first != clips.end() && first->starts_with(folder);
    };
    for (const graph::GraphNode& node : graph.nodes) {
        for (const std::string& path : paths_named_by(node, reads)) {
            if (!holds_a_clip(path)) add_files(path, inputs);
        }
    }
    return inputs;
}

Paths noted_outputs(const graph::Records& records) {
    Paths outputs;
    for (const graph::Note& note : records.notes) {
        if (note.name == "output" && note.value.kind() == Kind::text) outputs.insert(note.value.as<std::string>());
    }
    return outputs;
}

/// Those that belong to no one clip.
Paths outputs_of_run(const graph::Graph& graph, const graph::RunResult& result) {
    Paths outputs = noted_outputs(result);
    for (const graph::GraphNode& node : graph.nodes) outputs.merge(paths_named_by(node, writes));
    std::erase_if(outputs, [](const std::string& path) { return !fs::is_regular_file(path); });
    for (const graph::ClipResult& clip : result.clips) {
        for (const std::string& path : noted_outputs(clip)) outputs.erase(path);
    }
    return outputs;
}

Json models_of(const graph::RunResult& result) {
    std::map<std::pair<std::string, std::string>, Json> models;  // each replica of a node notes its model again
    const auto gather = [&](const graph::Records& records) {
        for (const graph::Note& note : records.notes) {
            if (note.name != "model" || note.value["path"].kind() != Kind::text) continue;
            const auto path = note.value.get<std::string>("path");
            Json& model = models[{note.node, path}] = graph::to_json(note.value.with("node", note.node));
            model["sha256"] = hash_of(path);
        }
    };
    gather(result);
    std::ranges::for_each(result.clips, gather);  // a model may be loaded when a clip first needs it
    Json list = Json::array();
    for (const auto& [key, model] : models) list.push_back(model);
    return list;
}

/// The others name files to hash, or are for the page.
bool is_reported(const graph::Note& note) {
    return note.name != "output" && note.name != "model" && note.name != "pictures";
}

/// By name and then by node, since the order in which nodes spoke is chance.
Json notes_of(const graph::Records& records) {
    std::map<std::string, std::map<std::string, Json>> sorted;
    for (const graph::Note& note : records.notes) {
        if (!is_reported(note)) continue;
        const auto bytes = note.value.as<std::string>();
        sorted[note.name][note.node].push_back(Json::binary({bytes.begin(), bytes.end()}));
    }
    Json notes = Json::object();
    for (auto& [name, by_node] : sorted) {
        for (auto& [node, list] : by_node) notes[name][node] = std::move(list);
    }
    return notes;
}

Json messages_of(const graph::Records& records) {
    Json messages = Json::array();
    for (const graph::Diagnostic& diagnostic : records.diagnostics) messages.push_back(diagnostic.text());
    return messages;
}

Json clip_record(const graph::ClipResult& clip) {
    const char* status = clip.done_before                    ? "skipped"
                         : clip.ending == Ending::failed     ? "failed"
                         : clip.has(graph::Severity::damage) ? "damaged"
                                                             : "done";
    Json record{{"name", clip.clip.get<std::string>("name")}, {"status", status}, {"messages", messages_of(clip)}};
    if (clip.ending == Ending::failed || clip.done_before) return record;
    record.update({{"frames", clip.ticks}, {"counts", clip.counts}, {"outputs", hashed(noted_outputs(clip))}});
    record["notes"] = notes_of(clip);
    return record;
}

}  // namespace

graph::Graph noting_faces(graph::Graph graph, const plugins::Registry& registry, bool every_face, bool pictures) {
    const plugins::NodeType* noter = registry.find("note-faces");
    if (!noter) throw graph::SetupError("--report and --html need the `evidence` plugin, which was not loaded");

    std::set<std::pair<std::size_t, std::size_t>> ends;
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const graph::GraphNode& node = graph.nodes[index];
        for (std::size_t port = 0; port < node.type->outputs.size(); ++port) {
            if (node.type->outputs[port].type != faces_type) continue;
            ends.emplace(index, port);
            for (const auto& edge : node.inputs) {
                if (edge) ends.erase({edge->node, edge->port});
            }
        }
    }
    for (const auto& [index, port] : ends) {
        const std::string name = graph.nodes[index].name + "." + graph.nodes[index].type->outputs[port].name;
        graph.nodes.push_back({name, noter, {every_face, pictures}, {graph::Edge{index, port}}});
    }
    return graph;
}

void pack_note(graph::Note& note) {
    if (!is_reported(note)) return;
    const Json binary = packed(graph::to_json(note.value));
    note.value = std::string(binary.get_binary().begin(), binary.get_binary().end());
}

Json record_run(const graph::Graph& graph, const graph::RunResult& result, std::uint64_t seed,
                const std::vector<std::string>& command) {
    Paths plugins;
    for (const graph::GraphNode& node : graph.nodes) plugins.insert(node.type->origin);
    Json clips = Json::array();
    for (const graph::ClipResult& clip : result.clips) clips.push_back(clip_record(clip));
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());

    return {{"command", command},
            {"folder", fs::current_path().string()},
            {"ended", fmt::format("{:%FT%TZ}", now)},
            {"seconds", result.seconds},
            {"versions",
             {{"unshimmer", UNSHIMMER_VERSION}, {"opencv", cv::getVersionString()}, {"tbb", TBB_runtime_version()}}},
            {"seed", seed},
            {"graph", graph::to_snapshot(graph)},
            {"plugins", hashed(plugins)},
            {"models", models_of(result)},
            {"inputs", hashed(inputs_of(graph, result))},
            {"outputs", hashed(outputs_of_run(graph, result))},
            {"notes", notes_of(result)},
            {"messages", messages_of(result)},
            {"results", graph::to_json(result.results)},
            {"clips", std::move(clips)}};
}

Json hash_of(const fs::path& path) {
    try {
        return fs::is_regular_file(path) ? Json(files::sha256_of_file(path)) : Json();
    } catch (const std::runtime_error&) {
        return nullptr;
    }
}

}  // namespace unshimmer::cli
