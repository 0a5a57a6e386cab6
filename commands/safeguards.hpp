#pragma once

#include <set>
#include <string>

#include "commands/settings.hpp"

/// Refusals of mistakes that no one node can see.
namespace unshimmer::commands {

/// The paths in those parameters of a node that it declares with this use, and addresses without their secrets.
std::set<std::string> paths_named_by(const graph::GraphNode& node, FileUse use);

/// Throws if --faces or --export names a folder that the command has another use for, or one inside an input.
void refuse_shared_folders(const graph::Settings& given);

/// Keeps the graphs of one command from replacing a file that any of them reads.
class InputGuard {
public:
    /// Call it on each graph before it runs. Throws graph::SetupError.
    void admit(const graph::Graph& graph);

private:
    std::set<std::string> read_;
};

}  // namespace unshimmer::commands
