#include "cli/evidence/record.hpp"

#include <fmt/chrono.h>
#include <oneapi/tbb/version.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <opencv2/core/utility.hpp>

#include "cli/evidence/report.hpp"
#include "cli/evidence/whereabouts.hpp"
#include "commands/safeguards.hpp"
#include "graph/snapshot.hpp"
#include "lib/files/address.hpp"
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

Paths named_by(const graph::Graph& graph, FileUse use) {
    Paths paths;
    for (const graph::GraphNode& node : graph.nodes) paths.merge(commands::paths_named_by(node, use));
    return paths;
}

/// Of the folder that the clips came from, only the clips count: another shard has the rest.
Paths inputs_of(const graph::Graph& graph, const Value& clips) {
    Paths inputs;
    for (const Value& clip : clips.items()) {
        if (clip["path"].kind() == Kind::text) add_files(clip.get<std::string>("path"), inputs);
    }
    const auto holds_a_clip = [clips = inputs](const std::string& path) {
        const std::string folder = fs::path(path) / "";
        const auto first = clips.lower_bound(folder);
        return first != clips.end() && first->starts_with(folder);
    };
    for (const std::string& path : named_by(graph, reads)) {
        if (!holds_a_clip(path)) add_files(path, inputs);
    }
    return inputs;
}

/// A `path`, and where it leads as `real` if that is through a link. Galleries name files in that way.
Json located(const std::string& path) {
    Json file{{"path", path}};
    if (files::is_stream(path)) return file;
    std::error_code unreachable;
    const fs::path real = fs::weakly_canonical(full_path(path), unreachable);
    if (!unreachable && real != full_path(path)) file["real"] = real.string();
    return file;
}

/// Hides the secrets of every address in it.
Json without_secrets(Json json) {
    if (json.is_string()) return files::without_secrets(json.get<std::string>());
    if (!json.is_structured()) return json;
    for (Json& part : json) part = without_secrets(std::move(part));
    return json;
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
    outputs.merge(named_by(graph, writes));
    std::erase_if(outputs, [](const std::string& path) { return !fs::is_regular_file(path); });
    for (const graph::ClipResult& clip : result.clips) {
        for (const std::string& path : noted_outputs(clip)) outputs.erase(path);
    }
    return outputs;
}

bool names_a_model(const graph::Note& note) { return note.name == "model" && note.value["path"].kind() == Kind::text; }

/// The others name files to hash, or are for the page.
bool is_reported(const graph::Note& note) {
    return note.name != "output" && note.name != "model" && note.name != "pictures" && note.name != "generated";
}

void pack(graph::Note& note) {
    const Json binary = packed(graph::to_json(note.value));
    note.value = std::string(binary.get_binary().begin(), binary.get_binary().end());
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
                         : clip.ending == Ending::stopped    ? "stopped"
                         : clip.has(graph::Severity::damage) ? "damaged"
                                                             : "done";
    Json record{{"name", clip.clip.get<std::string>("name")}, {"status", status}, {"messages", messages_of(clip)}};
    if (clip.clip["path"].kind() == Kind::text) record.update(located(clip.clip.get<std::string>("path")));
    for (const char* key : {"subject", "stream"}) {
        if (clip.clip.has(key)) record[key] = graph::to_json(clip.clip[key]);
    }
    if (clip.ending == Ending::failed || clip.done_before) return record;
    record.update({{"frames", clip.ticks}, {"counts", clip.counts}, {"outputs", hashed(noted_outputs(clip))}});
    record["notes"] = notes_of(clip);
    return record;
}

}  // namespace

const plugins::NodeType* evidence_node(const plugins::Registry& registry, const std::string& type) {
    const plugins::NodeType* found = registry.find(type);
    if (!found) throw graph::SetupError("--report, --html and --case need the `evidence` plugin, which was not loaded");
    return found;
}

graph::Graph noting_faces(graph::Graph graph, const plugins::Registry& registry, Noting noting) {
    const plugins::NodeType* noter = evidence_node(registry, "note-faces");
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
        graph.nodes.push_back(
            {name, noter, {noting.every_face, noting.pictures, noting.thumbnails}, {graph::Edge{index, port}}});
    }
    return graph;
}

Recorder::Recorder(const graph::Graph& graph, graph::RunOptions& options) : graph_(graph), seed_(options.seed) {
    for (const std::string& path : named_by(graph, reads)) watch(path);  // a list is read before its clips are known
    options.on_clips = [this](const Value& clips) {
        inputs_ = inputs_of(graph_, clips);
        for (const std::string& path : inputs_) watch(path);
    };
    options.on_note = [this](graph::Note& note) {
        if (names_a_model(note)) watch(note.value.get<std::string>("path"));
        if (is_reported(note)) pack(note);
    };
}

void Recorder::watch(const std::string& path) {
    if (!stamps_.contains(path)) stamps_[path] = files::stamp_of(path);
}

// The stamp is looked at after the hash, so that it also covers the hashing.
Json Recorder::as_read(const std::string& path) const {
    Json file = located(path);
    file["sha256"] = hash_of(path);
    if (files::is_stream(path)) {
        file["stream"] = true;
    } else if (files::stamp_of(path) != stamps_.at(path)) {
        file.update({{"sha256", nullptr}, {"changed", true}});
    }
    return file;
}

Json Recorder::inputs(const graph::RunResult& result) const {
    Paths written = outputs_of_run(graph_, result);
    for (const graph::ClipResult& clip : result.clips) written.merge(noted_outputs(clip));
    Json list = Json::array();
    for (const std::string& path : inputs_) {
        if (!written.contains(path)) list.push_back(as_read(path));
    }
    return list;
}

Json Recorder::models(const graph::RunResult& result) const {
    std::map<std::pair<std::string, std::string>, Json> models;  // each replica of a node notes its model again
    const auto gather = [&](const graph::Records& records) {
        for (const graph::Note& note : records.notes) {
            if (names_a_model(note))
                models[{note.node, note.value.get<std::string>("path")}] =
                    graph::to_json(note.value.with("node", note.node));
        }
    };
    gather(result);
    std::ranges::for_each(result.clips, gather);  // a model may be loaded when a clip first needs it
    Json list = Json::array();
    for (auto& [key, model] : models) {
        model.update(as_read(key.second));
        list.push_back(std::move(model));
    }
    return list;
}

Json Recorder::record(const graph::RunResult& result, const std::vector<std::string>& command) const {
    Paths plugins;
    for (const graph::GraphNode& node : graph_.nodes) plugins.insert(node.type->origin);
    Json clips = Json::array();
    for (const graph::ClipResult& clip : result.clips) clips.push_back(clip_record(clip));
    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());

    return {{"command", without_secrets(command)},
            {"folder", fs::current_path().string()},
            {"ended", fmt::format("{:%FT%TZ}", now)},
            {"seconds", result.seconds},
            {"versions",
             {{"unshimmer", UNSHIMMER_VERSION}, {"opencv", cv::getVersionString()}, {"tbb", TBB_runtime_version()}}},
            {"seed", seed_},
            {"graph", without_secrets(graph::to_snapshot(graph_))},
            {"plugins", hashed(plugins)},
            {"models", models(result)},
            {"inputs", inputs(result)},
            {"outputs", hashed(outputs_of_run(graph_, result))},
            {"notes", notes_of(result)},
            {"messages", messages_of(result)},
            {"results", graph::to_json(result.results)},
            {"clips", std::move(clips)}};
}

std::vector<Json> outputs_in(const Json& run) {
    std::vector<Json> outputs = run.at("outputs");
    for (const Json& clip : run.at("clips"))
        std::ranges::copy(clip.value("outputs", Json::array()), std::back_inserter(outputs));
    return outputs;
}

std::vector<Json> users_files_in(const Json& run) {
    std::set<Json> params;
    for (const Json& node : run.at("graph")) {
        for (const Json& value : node.at("params")) {
            if (value.is_string()) params.insert(value);
        }
    }
    std::vector<Json> files = run.at("inputs");
    std::ranges::copy_if(run.at("models"), std::back_inserter(files),
                         [&](const Json& model) { return params.contains(model.at("path")); });
    return files;
}

Json hash_of(const fs::path& path) {
    try {
        return fs::is_regular_file(path) ? Json(files::sha256_of_file(path)) : Json();
    } catch (const std::runtime_error&) {
        return nullptr;
    }
}

}  // namespace unshimmer::cli
