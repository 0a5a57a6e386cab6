#include "graph/embedded.hpp"

#include <fmt/format.h>

#include <boost/dll/runtime_symbol_info.hpp>

#include "graph/load/expand.hpp"

namespace unshimmer::graph {
namespace {

// Found as the library loads, since its path may be relative to a folder that the program later leaves.
const Installation own_installation(boost::dll::this_line_location());

void print_warning(const std::string& message) { fmt::print(stderr, "unshimmer: warning: {}\n", message); }

}  // namespace

Embedded::Embedded(EngineOptions options)
    : options_(std::move(options)), registry_(own_installation.load_plugins(options_.plugin_folders)) {
    if (!options_.on_warning) options_.on_warning = print_warning;
    for (const std::string& fault : registry_.faults()) options_.on_warning(fault);
}

const Installation& Embedded::installation() { return own_installation; }

Graph Embedded::check(const GraphFile& file, LoadOptions options, const Faults& faults) const {
    const auto attempt = [&] {
        Faults all = faults;
        return check_graph(file, registry_, options, all);
    };
    const auto is_sound_but_for_settings = [&] {
        for (const auto& [name, value] : options.settings) options.may_be_unused.insert(name);
        try {
            return !attempt().nodes.empty();
        } catch (const SetupError&) {
            return false;
        }
    };
    try {
        return attempt();
    } catch (const SetupError& error) {
        if (is_sound_but_for_settings()) throw UnknownSetting(error.what());
        throw;
    }
}

RunResult Embedded::run(const Graph& graph, RunOptions more) const {
    more.threads = options_.threads;
    more.seed = options_.seed;
    more.device = options_.device;
    more.streams = options_.streams;
    more.on_event = options_.on_event;
    more.keep_notes = false;
    more.on_diagnostic = [this](const Diagnostic& diagnostic) {
        if (diagnostic.severity != Severity::error) options_.on_warning(diagnostic.text());
    };
    return graph::run(graph, more);
}

std::vector<std::string> messages_of(const RunResult& result, Severity severity) {
    std::vector<std::string> lines;
    const auto add = [&](const Records& records) {
        for (const Diagnostic& diagnostic : records.diagnostics) {
            if (diagnostic.severity == severity) lines.push_back(diagnostic.text());
        }
    };
    for (const ClipResult& clip : result.clips) add(clip);
    add(result);
    return lines;
}

}  // namespace unshimmer::graph
