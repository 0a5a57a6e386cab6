#pragma once

#include "cli/command.hpp"
#include "cli/evidence/case.hpp"
#include "cli/evidence/exhibits.hpp"
#include "cli/evidence/timing.hpp"
#include "cli/signals.hpp"
#include "graph/json.hpp"
#include "graph/run/run.hpp"

namespace unshimmer::cli {

/// Of one of a command's runs. The page shows the one that answers.
enum class Purpose { prepares, answers };

/// What --report, --html, --case, --trace and --times ask for, gathered over a command's runs.
class Evidence {
public:
    /// Throws if one of its files could not be written.
    explicit Evidence(const Arguments& arguments);
    ~Evidence();

    /// Asks a graph for what the evidence shows, and nothing else needs.
    void prepare(graph::LoadOptions& options) const;

    /// Runs a graph, and keeps what is needed of it.
    graph::RunResult witness(graph::Graph graph, const Workshop& workshop, Purpose purpose, OnSignal on_signal);

    /// False, having said why, if a file could not be written, or an input changed while it was read.
    bool write();

private:
    bool wants_report() const { return case_ || arguments_.has("report"); }
    bool wants_page() const { return case_ || arguments_.has("html"); }

    const Arguments& arguments_;
    std::vector<graph::Json> runs_;
    Exhibits exhibits_;
    std::optional<Case> case_;
    Timing timing_;
};

}  // namespace unshimmer::cli
