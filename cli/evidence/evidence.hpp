#pragma once

#include "cli/command.hpp"
#include "cli/evidence/timing.hpp"
#include "graph/json.hpp"
#include "graph/run/run.hpp"

namespace unshimmer::cli {

/// What --report, --html, --trace and --times ask for, gathered over a command's runs.
class Evidence {
public:
    /// Throws if one of its files could not be written.
    explicit Evidence(const Arguments& arguments);
    ~Evidence();

    /// Asks a graph for what the evidence shows, and nothing else needs.
    void prepare(graph::LoadOptions& options) const;

    /// Runs a graph, and keeps what is needed of it.
    graph::RunResult witness(graph::Graph graph, const plugins::Registry& registry, graph::RunOptions options);

    /// False, having said why, if a file could not be written.
    bool write();

private:
    const Arguments& arguments_;
    std::vector<graph::Json> runs_;
    std::string page_;
    Timing timing_;
};

}  // namespace unshimmer::cli
