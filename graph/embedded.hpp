#pragma once

#include <unshimmer/engine.hpp>

#include "graph/installation.hpp"
#include "graph/load/file.hpp"
#include "graph/run/run.hpp"

namespace unshimmer::graph {

/// Loads and runs graphs for another program, as its options ask.
class Embedded {
public:
    /// Loads the plugins.
    explicit Embedded(EngineOptions options);

    /// The tree that this library is in.
    static const Installation& installation();

    const EngineOptions& options() const { return options_; }
    plugins::Registry& registry() { return registry_; }

    /// `faults` are those that were found in reading the file. Throws UnknownSetting or SetupError.
    Graph check(const GraphFile& file, LoadOptions options, const Faults& faults) const;

    /// Warnings and damage go to `on_warning` as they come. Errors are only in the result.
    RunResult run(const Graph& graph, RunOptions more) const;

private:
    EngineOptions options_;
    plugins::Registry registry_;
};

/// A line for each of a run's diagnostics of this severity.
std::vector<std::string> messages_of(const RunResult& result, Severity severity);

}  // namespace unshimmer::graph
