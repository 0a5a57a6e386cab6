#pragma once

#include <map>

#include "cli/evidence/whereabouts.hpp"
#include "cli/private_folder.hpp"
#include "graph/graph.hpp"

namespace unshimmer::cli {

/// Makes recorded graphs fit to run again: they read their files where those are now, and write to a temporary folder.
class Redirection {
public:
    /// Throws `graph::SetupError` if the run cannot be repeated.
    void apply(graph::Graph& graph, const graph::Json& recorded, const Whereabouts& whereabouts);

    /// The new place of each output that the graphs name.
    const std::map<std::string, std::filesystem::path>& outputs() const { return moved_; }

    /// Where the replay wrote what the recorded run wrote at `path`.
    std::filesystem::path moved(const std::filesystem::path& path) const;

    std::filesystem::path folder() const { return folder_.path(); }

private:
    /// A parameter's path, or its list of them, with whatever is or was written moved to the temporary folder, and the
    /// rest to where it is now.
    Value redirected(const Value& param, FileUse use, const Whereabouts& whereabouts);

    PrivateFolder folder_;
    std::map<std::string, std::filesystem::path> moved_;
};

/// A list of files that spells out their old folder would lead the replay back there. So the source is given the clips
/// that the list gave, if it can be told who is in each.
void replace_outdated_list(graph::GraphNode& source, const graph::Json& clips, const Whereabouts& whereabouts);

}  // namespace unshimmer::cli
