#include <fmt/ranges.h>

#include <algorithm>
#include <unshimmer/command.hpp>

#include "commands/galleries.hpp"
#include "commands/loading.hpp"
#include "commands/safeguards.hpp"
#include "graph/embedded.hpp"
#include "graph/terminals.hpp"

namespace unshimmer::commands {
namespace {

/// The path that a graph is loaded with where the caller will take a node's place.
constexpr auto supplied = "(supplied)";

using Parameters = std::map<std::string, graph::Parameter>;

/// Whether a parameter sets this node's alone.
bool is_only_for(const graph::Parameter& parameter, const graph::GraphNode& node) {
    const auto is_its = [&](const std::string& target) { return target.starts_with(node.name + "."); };
    return !parameter.targets.empty() && std::ranges::all_of(parameter.targets, is_its);
}

/// Runs one command's graphs, and gathers their faults.
class Session {
public:
    Session(const std::string& name, CommandOptions options)
        : name_(name), options_(std::move(options)), embedded_(options_), given_(options_.settings) {
        std::erase_if(given_, [](const auto& setting) { return setting.second.is_nothing(); });
        supply("input", options_.input, terminals_);
        supply(references_key(), options_.references, reference_terminals_);
        terminals_.receive = options_.on_result;
        if (terminals_.receive) stand_in_for("output");
        refuse_shared_folders(given_);
    }

    Value result() {
        Value result = name_ == "enrol" ? enrol() : name_ == "verify" || name_ == "identify" ? compare() : process();
        if (stop_) return {};
        if (!faults_.empty()) throw RunError(fmt::to_string(fmt::join(faults_, "\n")), result);
        return result;
    }

private:
    Value process() {
        graph::Settings more;
        if (name_ == "restore") more = restoring(given_);
        if (name_ == "degrade") {
            more = degrading(given_);
            more["method"] = {};
        }
        return with_face_counts(answer(load(more)).summary());
    }

    Value enrol() {
        const Value summary =
            summary_of(run(load(enrolling(given_)), {.stop = &ended_, .on_clips = options_.on_clips}));
        for (const Value& miss : summary["missed"].items())
            faults_.push_back(miss.get<std::string>("file") + ": " + miss.get<std::string>("reason"));
        return summary;
    }

    Value compare() {
        if (!given_.contains(references_key())) throw UsageError(fmt::format("`{}` is missing", references_key()));
        check_probe(given_);
        const References references(given_.at(references_key()), given_, "clear");
        graph::Settings more{{references_key(), {}}, {"subject", {}}, {"aligned_references", {}}};
        more["gallery"] = references.gallery();
        const graph::Graph main = load(more);
        if (references.folder()) {
            const graph::Settings& enrolling = references.enrolling();
            graph::Graph first = load_auxiliary("references", enrolling, embedded_.registry(), load_options(enrolling));
            if (!options_.references.empty()) reference_terminals_.replace_source(first);
            run(first, {.stop = &ended_});
        }
        return ended_ ? Value() : summary_of(answer(main));
    }

    const char* references_key() const { return name_ == "identify" ? "gallery" : "reference"; }

    void stand_in_for(const std::string& setting) {
        if (!given_.emplace(setting, supplied).second)
            throw UsageError(fmt::format("`{}` is given both as a setting and by the caller", setting));
    }

    void supply(const std::string& setting, const std::vector<SuppliedClip>& clips, graph::Terminals& terminals) {
        if (!clips.empty()) stand_in_for(setting);
        for (const SuppliedClip& clip : clips) {
            const Value record = Value::record({{"name", clip.name},
                                                {"subject", clip.subject.empty() ? clip.name : clip.subject},
                                                {"kind", clip.is_picture ? "picture" : "video"}});
            terminals.clips.emplace_back(record, [this, &clip] {
                Frame frame = clip.next();
                // A supplier that hears of a stop first ends its clip, which must not then count as complete.
                hear_of_stops();
                return frame;
            });
        }
    }

    /// `more` lies over what was given, and a setting to nothing takes one away.
    graph::LoadOptions load_options(const graph::Settings& more) const {
        graph::LoadOptions options{more, graph::Embedded::installation().graph_folders()};
        options.settings.insert(given_.begin(), given_.end());
        std::erase_if(options.settings, [](const auto& setting) { return setting.second.is_nothing(); });
        if (options_.on_event) options.settings.emplace("events", true);
        options.may_be_unused = {"overwrite", "events"};
        return options;
    }

    graph::Graph load(const graph::Settings& more) {
        graph::LoadOptions options = load_options(more);
        const auto path = options_.graph.empty() ? graph::find_graph(name_, options.folders)
                                                 : graph::Embedded::installation().graph_file(
                                                       options_.graph, {.inputs = graph::Role::Inputs()});
        const Parameters parameters = graph::parameters_of(path, embedded_.registry(), options);
        for (const auto& [name, parameter] : parameters) options.may_be_unused.insert(name);  // as in a bypassed node
        graph::Faults faults;
        const auto file = graph::read_graph_file(path, faults);
        if (!file) faults.throw_if_any();
        graph::Graph graph = embedded_.check(file.value(), options, faults);

        if (!options_.input.empty()) {
            refuse_settings_of(graph.nodes.front(), parameters, "reading");
            terminals_.replace_source(graph);
        }
        if (terminals_.receive) {
            const auto sink = std::ranges::find_if(graph.nodes, [](const graph::GraphNode& node) {
                return !node.inputs.empty() && paths_named_by(node, writes).contains(supplied);
            });
            if (sink == graph.nodes.end()) throw UsageError(path.string() + ": no node of it writes the `output`");
            refuse_settings_of(*sink, parameters, "writing");
            terminals_.replace_sink(*sink);
        }
        return graph;
    }

    /// Those that reach only a node which the caller replaces would have no effect.
    void refuse_settings_of(const graph::GraphNode& node, const Parameters& parameters, const char* work) const {
        for (const auto& [name, parameter] : parameters) {
            const bool is_given = given_.contains(name) && text_of(given_, name) != supplied && name != "overwrite";
            if (is_given && is_only_for(parameter, node))
                throw UnknownSetting(fmt::format("`{}` would have no effect: it is only for {} files", name, work));
        }
    }

    void hear_of_stops() {
        if (options_.stop.stop_requested()) stop_ = true;
        if (stop_ || options_.end_input.stop_requested()) ended_ = true;
    }

    graph::RunResult answer(const graph::Graph& graph) {
        return run(graph,
                   {.stop = &stop_, .end_input = &ended_, .on_clips = [this](const Value& clips) { admit(clips); }});
    }

    graph::RunResult run(const graph::Graph& graph, const graph::RunOptions& options) {
        if (!is_on(given_, "append")) inputs_.admit(graph);
        graph::RunResult result = embedded_.run(graph, options);
        for (const auto severity : {graph::Severity::error, graph::Severity::damage})
            std::ranges::move(graph::messages_of(result, severity), std::back_inserter(faults_));
        return result;
    }

    void admit(const Value& clips) const {
        if (terminals_.receive && clips.size() != 1) {
            throw UsageError(
                fmt::format("the input has {} clips, and frames can be given back only of one; name a "
                            "folder as the `output`, or take them one at a time",
                            clips.size()));
        }
        if (options_.on_clips) options_.on_clips(clips);
    }

    std::string name_;
    CommandOptions options_;
    graph::Embedded embedded_;
    graph::Settings given_;
    graph::Terminals terminals_, reference_terminals_;
    InputGuard inputs_;
    std::vector<std::string> faults_;
    std::atomic<bool> stop_ = false, ended_ = false;  ///< a stop also ends the input
    std::stop_callback<std::function<void()>> stopper_{options_.stop, [this] { hear_of_stops(); }},
        ender_{options_.end_input, [this] { hear_of_stops(); }};
};

}  // namespace
}  // namespace unshimmer::commands

unshimmer::Value unshimmer::run_command(const std::string& name, CommandOptions options) {
    return commands::Session(name, std::move(options)).result();
}
