#pragma once

#include "cli/command.hpp"
#include "cli/evidence/evidence.hpp"
#include "cli/signals.hpp"
#include "commands/safeguards.hpp"
#include "graph/run/run.hpp"

namespace unshimmer::cli {

/// The user stopped a run.
struct Interrupted {};

/// The settings that a command line gives: each option whose use is `setting`, and --set.
graph::Settings settings_of(const Arguments& arguments);

/// Those, and the options that the command reads itself: what the functions of commands/ take as `given`.
graph::Settings all_given(const Arguments& arguments);

enum class Messages { shown, hidden };

/// Runs a graph with progress and messages on standard error. Throws Interrupted if a signal leaves it with no result.
graph::RunResult run_in_console(const graph::Graph& graph, graph::RunOptions options, OnSignal on_signal,
                                Messages messages = Messages::shown);

/// Runs a command's graphs as its command line asks.
class Session {
public:
    /// `on_signal` is for the run that answers. One that only prepares is abandoned.
    explicit Session(const Arguments& arguments, OnSignal on_signal = OnSignal::end_input);

    /// The command's own graph, which --graph replaces. It gets the command line's settings with `more` over them, and
    /// must have a use for each. A setting to nothing takes one away. Throws graph::SetupError.
    graph::Graph load(const std::string& name, const graph::Settings& more = {}) const;

    /// A graph that prepares for that one. It gets `more`. Of the command line's settings it gets only those for its
    /// own other parameters, and not for those of the graphs that it includes.
    graph::Graph load_auxiliary(const std::string& name, const graph::Settings& more) const;

    /// Has plain output print each event of the later runs as `text_of` words it, unless that is empty.
    void narrate(std::function<std::string(const Value& event)> text_of);

    /// Throws Interrupted if it is abandoned.
    graph::RunResult run(graph::Graph graph, Purpose purpose = Purpose::answers);

    /// Ends the command: writes the evidence that was asked for, and prints `object` with --json, or else `text`.
    void print(const Value& object, const std::string& text);

    /// Prints a run's counts, and whatever its nodes returned.
    void print_summary(const graph::RunResult& result);

    /// 130 if a run was stopped, and else 1 if an input of any run failed or was damaged.
    int status() const { return stopped_ ? interrupted : clean_ ? done : input_failed; }

private:
    graph::LoadOptions load_options(const graph::Settings& more) const;
    void warn_of_idle_settings() const;

    const Arguments& arguments_;
    OnSignal on_signal_;
    graph::RunOptions options_;
    plugins::Registry registry_;
    Evidence evidence_;
    commands::InputGuard inputs_;
    std::set<std::string> heeded_{"overwrite"};  ///< the settings that the evidence or a run so far has used
    bool clean_ = true;
    bool stopped_ = false;
};

/// The whole of a command that runs one graph and prints its summary.
int run_and_summarise(const Arguments& arguments, const std::string& graph, const graph::Settings& more = {});

}  // namespace unshimmer::cli
