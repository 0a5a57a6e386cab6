#pragma once

#include "graph/json.hpp"
#include "graph/run/run.hpp"
#include "lib/files/stamp.hpp"

namespace unshimmer::cli {

/// A kind of node from the `evidence` plugin. Throws graph::SetupError if that was not loaded.
const plugins::NodeType* evidence_node(const plugins::Registry& registry, const std::string& type);

/// The parameters of `note-faces`.
struct Noting {
    bool every_face = false, pictures = false, thumbnails = false;
};

/// The graph with a `note-faces` node on each output of faces that no node hands on.
graph::Graph noting_faces(graph::Graph graph, const plugins::Registry& registry, Noting noting);

/// Watches one run, and makes its part of a report.
class Recorder {
public:
    /// Sets the hooks `on_clips` and `on_note`, so it must outlive the run.
    Recorder(const graph::Graph& graph, graph::RunOptions& options);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// The files that the run reads, once `on_clips` has been called.
    const std::set<std::string>& inputs() const { return inputs_; }

    /// Hashes every file that the run read or wrote. One that has changed since the run came to it gets no hash, and
    /// is marked `changed`.
    graph::Json record(const graph::RunResult& result, const std::vector<std::string>& command) const;

private:
    void watch(const std::string& path);
    graph::Json as_read(const std::string& path) const;
    graph::Json inputs(const graph::RunResult& result) const;
    graph::Json models(const graph::RunResult& result) const;

    const graph::Graph& graph_;
    std::uint64_t seed_;
    std::set<std::string> inputs_;
    std::map<std::string, std::optional<files::Stamp>> stamps_;
};

/// The `path` and `sha256` of each file that a recorded run wrote, for a clip or not.
std::vector<graph::Json> outputs_in(const graph::Json& run);

/// The same for its inputs, and for the models that it was given by their paths.
std::vector<graph::Json> users_files_in(const graph::Json& run);

/// A file's SHA-256, or null for what is no regular file or cannot be read.
graph::Json hash_of(const std::filesystem::path& path);

}  // namespace unshimmer::cli
