#include "cli/evidence/exhibits.hpp"

#include <algorithm>
#include <unshimmer/opencv.hpp>

#include "cli/console.hpp"
#include "cli/evidence/record.hpp"
#include "cli/private_folder.hpp"
#include "cli/recognition.hpp"
#include "lib/files/address.hpp"
#include "lib/recognise/gallery/change.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;

std::vector<ClipExhibit> stills_of(const graph::RunResult& result) {
    std::vector<ClipExhibit> clips;
    for (const graph::ClipResult& clip : result.clips) {
        ClipExhibit& exhibit = clips.emplace_back(clip.clip);
        for (const graph::Note& note : clip.notes) {
            exhibit.generated |= note.name == "generated";
            if (note.name == "pictures") exhibit.stills.emplace(note.value.get_or("track", 0L), note.value);
        }
    }
    return clips;
}

/// Whether faces are cut from the source's own frames, and those can be read twice.
bool has_frames_to_mark(const graph::Graph& graph) {
    const auto cuts_from_source = [](const graph::GraphNode& node) {
        const auto adds_raw = [](const plugins::PortSpec& port) { return std::ranges::count(port.fields, "raw") > 0; };
        const auto is_source = [](const auto& edge) { return edge && edge->node == 0 && edge->port == 0; };
        return std::ranges::any_of(node.type->outputs, adds_raw) && std::ranges::any_of(node.inputs, is_source);
    };
    return std::ranges::any_of(graph.nodes, cuts_from_source) &&
           std::ranges::none_of(commands::paths_named_by(graph.nodes.front(), reads), files::is_stream);
}

void add_whole_frames(std::vector<ClipExhibit>& clips, const graph::Graph& graph, const Workshop& workshop,
                      OnSignal on_signal) {
    std::vector<Value> marks;
    for (const auto& [clip, stills, generated] : clips) {
        for (const auto& [track, still] : stills) {
            if (!still.has("frame") || !still.has("box")) continue;
            marks.push_back(Value::record(
                {{"clip", clip["name"]}, {"frame", still["frame"]}, {"track", track}, {"box", still["box"]}}));
        }
    }
    if (marks.empty() || !has_frames_to_mark(graph)) return;

    const graph::GraphNode marker{
        "marked", evidence_node(workshop.registry, "note-frames"), {marks}, {graph::Edge{0, 0}}};
    const auto again = run_in_console({{graph.nodes.front(), marker}}, workshop.options, on_signal, Messages::hidden);
    std::map<std::pair<std::string, long>, Value> pictures;  // by name, as a folder may have gained files
    for (const graph::ClipResult& clip : again.clips) {
        for (const graph::Note& note : clip.notes) {
            if (note.name == "marked")
                pictures[{clip.clip.get<std::string>("name"), note.value.get<long>("track")}] = note.value["picture"];
        }
    }
    for (auto& [clip, stills, generated] : clips) {
        for (auto& [track, still] : stills)
            still = still.with("marked", pictures[{clip.get<std::string>("name"), track}]);
    }
}

std::optional<std::string> gallery_of(const graph::Graph& graph) {
    for (const graph::GraphNode& node : graph.nodes) {
        if (node.type->is_source()) continue;
        for (const std::string& path : commands::paths_named_by(node, reads)) {
            if (is_gallery_file(path)) return path;
        }
    }
    return {};
}

bool is_enrolled_face(const Value& still, const recognise::Entry& entry) {
    const auto agrees = [&](const char* key, recognise::Faces which) {
        return still.has(key) &&
               recognise::score({still.image(key)}, entry.face(which)) >= recognise::same_picture_score;
    };
    return agrees("descriptor", recognise::Faces::restored) || agrees("raw_descriptor", recognise::Faces::raw);
}

using Entries = std::map<std::string, const recognise::Entry*>;  // by file

/// A gallery has no pixels, and its files may have changed or show several people. So each is described again, and a
/// face is shown only if it is the one that was enrolled. What is found is taken out of `wanted`.
void find_faces(Entries& wanted, graph::Settings settings, const Workshop& workshop, Exhibits& exhibits) {
    if (wanted.empty()) return;
    std::vector<std::string> paths;
    for (const auto& [file, entry] : wanted) paths.push_back(file);
    const PrivateFolder folder;
    settings.insert({{"input", paths}, {"output", folder.file("shown.gallery")}});
    const graph::Graph graph = workshop.enrolling(settings);

    std::vector<ClipExhibit> clips =
        stills_of(run_in_console(noting_faces(graph, workshop.registry, {.thumbnails = true}), workshop.options,
                                 OnSignal::go_on, Messages::hidden));
    for (ClipExhibit& each : clips) {
        const recognise::Entry& entry = *wanted.at(each.clip.get<std::string>("path"));
        std::erase_if(each.stills, [&](const auto& still) { return !is_enrolled_face(still.second, entry); });
    }
    add_whole_frames(clips, graph, workshop, OnSignal::go_on);
    for (const auto& [clip, stills, generated] : clips) {
        if (stills.empty()) continue;
        exhibits.references.at(clip.get<std::string>("path")).still = stills.begin()->second.with("kind", clip["kind"]);
        wanted.erase(clip.get<std::string>("path"));
    }
}

void add_references(Exhibits& exhibits, const std::string& gallery_file, const Workshop& workshop) {
    std::set<std::string> named;
    for (const Value& track : tracks_in(exhibits.results)) {
        for (const Value& comparison : comparisons_in(track))
            named.insert(comparison.get_or<std::string>("reference", ""));
    }
    const recognise::Gallery gallery = recognise::read_gallery(gallery_file);
    exhibits.has_gallery = true;
    exhibits.gallery_is_generated = std::ranges::any_of(gallery.entries, &recognise::Entry::generated);

    std::map<std::string, Entries> by_method;
    for (const recognise::Entry& entry : gallery.entries) {
        if (!named.contains(entry.file)) continue;
        exhibits.references[entry.file] = {entry.name, entry.generated};
        if (std::error_code unreachable; fs::is_regular_file(entry.file, unreachable))
            by_method[entry.method == "none" ? "none" : "fuse"][entry.file] = &entry;
    }
    for (auto& [method, wanted] : by_method) {
        for (const bool aligned : {false, true})
            find_faces(wanted, {{"gallery", gallery_file}, {"method", method}, {"aligned", aligned}}, workshop,
                       exhibits);
    }
}

}  // namespace

Exhibits exhibits_of(const graph::Graph& graph, const graph::RunResult& result, const Workshop& workshop) {
    Exhibits exhibits{result.results, stills_of(result)};
    try {
        add_whole_frames(exhibits.clips, graph, workshop, OnSignal::end_input);
        const auto gallery = gallery_of(graph);
        if (gallery && result.results["tracks"].kind() == Kind::list) add_references(exhibits, *gallery, workshop);
    } catch (const std::runtime_error& error) {
        tell(std::string("warning: the page lacks some pictures: ") + error.what());
    }
    return exhibits;
}

std::vector<Value> comparisons_in(const Value& track) {
    return track.has("candidates") ? track["candidates"].items() : std::vector{track};
}

std::vector<Value> tracks_in(const Value& results) {
    return results["tracks"].kind() == Kind::list ? results["tracks"].items() : std::vector<Value>();
}

}  // namespace unshimmer::cli
