#include "cli/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/installation.hpp"
#include "cli/options.hpp"
#include "commands/loading.hpp"
#include "graph/json.hpp"
#include "lib/network/run/device_name.hpp"

namespace unshimmer::cli {
namespace {

std::string status_of(const graph::Progress& progress, double seconds) {
    const std::string files =
        progress.clips > 1 ? fmt::format("{}/{} files, ", progress.clips_done, progress.clips) : "";
    return fmt::format("{}{}, {:.1f}/s", files, counted(progress.ticks_done, "frame"),
                       static_cast<double>(progress.ticks_done) / seconds);
}

/// The engine's device. A command that makes --device a setting of its graph leaves the engine on the host.
int device_of(const Arguments& arguments) {
    const std::string name = arguments.text("device").value_or("cpu");
    const Option& declared = *std::ranges::find(arguments.declared(), "device", &Option::name);
    if (name == "cpu" || declared.use == Option::setting) return US_HOST;

    const std::optional<int> index = network::gpu_named(name);
    if (!index) throw UsageError(fmt::format("--device {}: expected cpu, cuda or cuda:N", name));
    return device::require_gpu(*index).index;
}

graph::RunOptions run_options(const Arguments& arguments) {
    graph::RunOptions options;
    options.threads = static_cast<int>(arguments.integer("threads", 1, option::max_threads).value_or(0));
    options.streams = static_cast<int>(arguments.integer("streams", 1, option::max_streams).value_or(options.streams));
    options.seed = static_cast<std::uint64_t>(arguments.integer("seed", 0, (1L << 53) - 1).value_or(0));
    options.device = device_of(arguments);
    if (arguments.has("events")) options.on_event = print_event;
    return options;
}

}  // namespace

graph::Settings settings_of(const Arguments& arguments) {
    graph::Settings settings;
    for (const Option& option : arguments.declared()) {
        const auto typed = arguments.text(option.long_name());
        if (option.use != Option::setting || !typed) continue;
        settings[option.parameter] = option.value.empty() ? Value(true) : Value(*typed);
    }
    for (const std::string& pair : arguments.all("set")) {
        const std::size_t equals = pair.find('=');
        if (equals == 0 || equals == std::string::npos)
            throw UsageError(fmt::format("--set {}: expected NAME=VALUE", pair));
        const std::string name = pair.substr(0, equals);
        if (!settings.emplace(name, pair.substr(equals + 1)).second) {
            throw UsageError(fmt::format("`{}` is set more than once", name));
        }
    }
    return settings;
}

graph::Settings all_given(const Arguments& arguments) {
    graph::Settings given = settings_of(arguments);
    for (const Option& option : arguments.declared()) {
        const auto typed = arguments.text(option.long_name());
        if (option.use != Option::own || !typed) continue;
        std::string name = option.long_name();
        std::ranges::replace(name, '-', '_');
        given[name] = option.value.empty() ? Value(true) : Value(*typed);
    }
    return given;
}

Session::Session(const Arguments& arguments, OnSignal on_signal)
    : arguments_(arguments),
      on_signal_(on_signal),
      options_(run_options(arguments)),
      registry_(load_plugins(arguments)),
      evidence_(arguments) {
    commands::refuse_shared_folders(all_given(arguments));
    if (arguments.has("events") && arguments.text("output") == "-")
        throw UsageError("--events and `-o -` both need standard output; write the video to a file");
}

void Session::narrate(std::function<std::string(const Value&)> text_of) {
    if (arguments_.has("events") || arguments_.has("json")) return;
    options_.on_event = [text_of = std::move(text_of)](const Value& event) {
        if (const std::string text = text_of(event); !text.empty()) print_now(text);
    };
}

graph::LoadOptions Session::load_options(const graph::Settings& more) const {
    graph::LoadOptions options{more, graph_folders()};
    options.may_be_unused = {"overwrite"};  // it also covers the evidence
    evidence_.prepare(options);
    options.settings.merge(settings_of(arguments_));
    // Tracks that are printed as they end are kept only for whoever wants them again.
    const auto is_given = [&](const char* option) { return arguments_.has(option); };
    if (options_.on_event && std::ranges::none_of(std::array{"json", "report", "html", "case"}, is_given))
        options.settings.emplace("list_tracks", false);
    if (arguments_.has("events")) options.settings["events"] = true;
    options.may_be_unused.insert({"events", "list_tracks"});
    std::erase_if(options.settings, [](const auto& setting) { return setting.second.is_nothing(); });
    return options;
}

graph::Graph Session::load(const std::string& name, const graph::Settings& more) const {
    const auto chosen = arguments_.text("graph");
    const auto file =
        chosen ? graph_file(*chosen, {.inputs = graph::Role::Inputs()}) : graph::find_graph(name, graph_folders());
    graph::LoadOptions options = load_options(more);
    std::map<std::string, std::string> typed;  // by parameter
    for (const Option& option : arguments_.declared()) {
        const std::string& key = option.parameter;
        const bool is_typed = option.use == Option::setting && arguments_.has(option.long_name()) &&
                              std::filesystem::is_regular_file(file);
        if (is_typed && options.settings.contains(key) && options.may_be_unused.insert(key).second)
            typed[key] = option.long_name();
    }
    graph::Graph graph = graph::load_graph(file, registry_, options);

    const auto parameters = graph::parameters_of(file, registry_, options);
    std::string subject = file.filename();
    if (const auto method = parameters.find("method");
        method != parameters.end() && method->second.fallback.kind() == Kind::text)
        subject +=
            ", with --method " + arguments_.text("method").value_or(method->second.fallback.as<std::string>()) + ",";
    for (const auto& [key, option] : typed) {
        if (!parameters.contains(key))
            throw UsageError(fmt::format("--{} would have no effect: {} has no parameter `{}`", option, subject, key));
    }
    return graph;
}

graph::Graph Session::load_auxiliary(const std::string& name, const graph::Settings& more) const {
    return commands::load_auxiliary(name, more, registry_, load_options(more));
}

graph::RunResult run_in_console(const graph::Graph& graph, graph::RunOptions options, OnSignal on_signal,
                                Messages messages) {
    ProgressLine line;
    const OrderlyStop stop;
    options.stop = on_signal == OnSignal::abandon ? &stop.requested() : &stop.insisted();
    if (on_signal == OnSignal::end_input) options.end_input = &stop.requested();
    options.on_progress = [&](const graph::Progress& progress) {
        line.show(progress.fraction.value_or(-1), status_of(progress, line.seconds()));
    };
    options.on_diagnostic = [&](const graph::Diagnostic& diagnostic) {
        if (messages == Messages::hidden) return;
        line.hide();
        tell((diagnostic.severity == graph::Severity::warning ? "warning: " : "") + diagnostic.text());
    };
    options.on_event = [&, print = options.on_event](const Value& event) {
        if (!print || messages == Messages::hidden) return;
        line.hide();
        print(event);
    };
    graph::RunResult result = graph::run(graph, options);
    if (stop.insisted() || (result.stopped && on_signal == OnSignal::abandon)) throw Interrupted();
    return result;
}

void Session::warn_of_idle_settings() const {
    for (const auto& [name, value] : settings_of(arguments_)) {
        if (!heeded_.contains(name))
            tell(fmt::format("warning: `{}` has no effect, as no node of this run takes it", name));
    }
}

graph::RunResult Session::run(graph::Graph graph, Purpose purpose) {
    heeded_.merge(graph.heeded);
    if (purpose == Purpose::answers) warn_of_idle_settings();
    if (!arguments_.has("append")) inputs_.admit(graph);
    const auto enrolling = [this](const graph::Settings& more) { return load_auxiliary("references", more); };
    const OnSignal on_signal = purpose == Purpose::answers ? on_signal_ : OnSignal::abandon;
    graph::RunResult result = evidence_.witness(std::move(graph), {registry_, options_, enrolling}, purpose, on_signal);
    stopped_ = result.stopped;
    if (stopped_) tell("interrupted");
    clean_ = clean_ && result.is_clean();
    return result;
}

void Session::print(const Value& object, const std::string& text) {
    clean_ = evidence_.write() && clean_;
    print_result(arguments_, object, text);
}

void Session::print_summary(const graph::RunResult& result) {
    const Value summary = result.summary();
    const auto count = [&](const char* name) { return summary.get_or<std::int64_t>(name, 0); };

    std::string text = counted(count("files"), "file");
    for (const char* outcome : {"failed", "damaged", "skipped"}) {
        if (count(outcome) > 0) text += fmt::format(", {} {}", count(outcome), outcome);
    }
    text += ": " + counted(count("frames"), "frame");
    if (count("dropped") > 0) text += fmt::format(", {} more dropped", count("dropped"));
    if (count("disconnections") > 0) text += ", " + counted(count("disconnections"), "disconnection");
    if (summary.has("faces"))
        text += fmt::format(", {} in {}", counted(count("faces"), "face"), counted(count("tracks"), "track"));
    text += fmt::format(", {:.1f} s", result.seconds);
    if (result.results.size() > 0) text += "\n" + graph::to_json_text(result.results);
    print(commands::with_face_counts(summary), text);
}

int run_and_summarise(const Arguments& arguments, const std::string& graph, const graph::Settings& more) {
    Session session(arguments);
    session.print_summary(session.run(session.load(graph, more)));
    return session.status();
}

}  // namespace unshimmer::cli
