#pragma once

#include "graph/json.hpp"
#include "graph/run/run.hpp"

namespace unshimmer::cli {

/// The graph with a `note-faces` node, which takes the two flags, on each output of faces that no node hands on.
graph::Graph noting_faces(graph::Graph graph, const plugins::Registry& registry, bool every_face, bool pictures);

/// A run's `on_note`, if it is to be recorded: packs the notes that only the report will read.
void pack_note(graph::Note& note);

/// One run's part of a report, for a run that had `pack_note`. Hashes every file that the run read or wrote.
graph::Json record_run(const graph::Graph& graph, const graph::RunResult& result, std::uint64_t seed,
                       const std::vector<std::string>& command);

/// A file's SHA-256, or null for what is no regular file or cannot be read.
graph::Json hash_of(const std::filesystem::path& path);

}  // namespace unshimmer::cli
