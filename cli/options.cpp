#include "cli/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/installation.hpp"
#include "cli/session.hpp"
#include "plugins/params.hpp"

namespace unshimmer::cli {
namespace {

using graph::Parameter;
using plugins::ParamType;

const std::vector<Option> of_session{
    option::overwrite,
    option::graph,
    option::json,
    {"events", "", "print a line of JSON for each thing that happens, as it happens, and the result last", Option::own},
    option::threads,
    {"seed", "N", "the seed of every random number (default 0)", Option::own},
    {"device", "NAME", "cpu (the default), cuda or cuda:N; see `unshimmer devices`", Option::own},
    {"streams", "N", "how many streams a GPU works on at once (default 4)", Option::own},
    option::set,
    option::plugins,
    {"report", "FILE.json", "record all that is needed to check and replay the run; implies fp32", Option::own},
    {"html", "FILE.html", "write one page with the pictures, the answers and the hashes", Option::own},
    {"case", "DIR", "write a folder with the inputs, report, stills and page, which replays anywhere", Option::own},
    {"trace", "FILE.json", "write a Chrome trace of every call to a node", Option::own},
    {"times", "", "print the time spent in each node", Option::own}};

const Option help{"help,h", "", "show this help", Option::own};

/// What the help calls a parameter's value. One that is off unless it is named takes none.
std::string value_name(const Parameter& parameter) {
    if (parameter.type == ParamType::boolean)
        return parameter.fallback.as<std::optional<bool>>() == false ? "" : "true|false";
    if (parameter.type == ParamType::integer) return "N";
    if (parameter.type == ParamType::number) return "X";
    return parameter.file_use != no_file ? "PATH" : parameter.choices.empty() ? "TEXT" : "NAME";
}

std::string flag_for(std::string parameter) {
    std::ranges::replace(parameter, '_', '-');
    return parameter;
}

/// Unless its name is taken.
void add_option(const Command& command, const Option& option, std::vector<Option>& options) {
    const auto is_it = [&](const Option& other) { return other.long_name() == option.long_name(); };
    if (std::ranges::none_of(options, is_it) && std::ranges::none_of(command.operands, is_it))
        options.push_back(option);
}

/// What can be made of a command line before its graphs' options are known.
Arguments first_look(const Command& command, const std::vector<std::string>& words) {
    std::vector<Option> known = command.options;
    add_option(command, {"method", "NAME"}, known);
    for (const Option& option : of_session) add_option(command, option, known);
    return Arguments::partly(command, known, words);
}

std::string default_of(const Parameter& parameter) {
    const Value& fallback = parameter.fallback;
    if (fallback.is_nothing() || value_name(parameter).empty()) return "";
    return fallback.kind() == Kind::text ? fallback.as<std::string>() : plugins::quote(fallback);
}

/// The options that a command's graphs give, each as the first that has it declares it.
class GraphOptions {
public:
    GraphOptions(const Command& command, const Arguments& typed)
        : registry_(find_plugins(typed)), graphs_(command.graphs.size()) {
        // A graph that is an operand may follow the values of its own options.
        for (const std::string& word : command.graphs.front().empty() ? typed.bare_words() : typed.all("graph")) {
            if (entries_.empty()) add(word, settings_of(typed), false);
        }
        for (const std::string& name : command.graphs) {
            if (name.empty()) continue;
            add(name, {}, true);
            if (typed.has("method") || typed.has("set")) add(name, settings_of(typed), false);
        }
        for (auto& [name, entry] : entries_) entry.is_chosen = entry.graphs.empty();
        if (entries_.contains("method"))
            add("gan", {}, false);  // whose options are listed, whatever the default method
    }

    /// By name, which is the parameter's with `-` for `_`.
    std::map<std::string, Option> options() const {
        std::map<std::string, Option> all;
        for (const auto& [name, entry] : entries_) {
            const std::string flag = flag_for(name);
            if (flag.empty() || flag.find(',') != std::string::npos) continue;
            all[flag] = {.name = flag,
                         .value = value_name(entry.parameter),
                         .help = help_of(entry),
                         .parameter = name,
                         .shown = entry.is_chosen};
        }
        return all;
    }

private:
    struct Entry {
        Parameter parameter;
        Names graphs;            ///< those of the command's own that have it
        Names other_defaults;    ///< where theirs differ
        bool is_chosen = false;  ///< only a graph or a method that the user named has it
    };

    /// A graph that is not there adds nothing, and the run will say so.
    void add(const std::string& graph, const graph::Settings& settings, bool is_own) try {
        for (const auto& [name, parameter] :
             graph::parameters_of(graph_file(graph), registry_, {settings, graph_folders(), true})) {
            Entry& entry = entries_.try_emplace(name, parameter).first->second;
            if (!is_own) continue;
            entry.graphs.push_back(graph);
            if (const std::string usual = default_of(parameter); !usual.empty() && usual != default_of(entry.parameter))
                entry.other_defaults.push_back(fmt::format("default {} for {}", usual, graph));
        }
    } catch (const graph::SetupError&) {
        return;
    }

    std::string help_of(const Entry& entry) const {
        const Parameter& parameter = entry.parameter;
        Names notes;
        if (!parameter.unit.empty() && !parameter.name.ends_with(parameter.unit))
            notes.push_back("in " + parameter.unit);
        if (!parameter.choices.empty()) notes.push_back(plugins::describe_values(parameter));
        if (!default_of(parameter).empty()) notes.push_back("default " + default_of(parameter));
        notes = joined({notes, entry.other_defaults});
        if (!entry.graphs.empty() && entry.graphs.size() < graphs_)
            notes.push_back(fmt::format("only for {}", fmt::join(entry.graphs, ", ")));
        return notes.empty() ? parameter.help : fmt::format("{} ({})", parameter.help, fmt::join(notes, "; "));
    }

    plugins::Registry registry_;
    std::size_t graphs_;
    std::map<std::string, Entry> entries_;
};

}  // namespace

std::vector<Option> options_of(const Command& command, const std::vector<std::string>& words) {
    std::vector<Option> options = command.options;
    const auto add = [&](const Option& option) { add_option(command, option, options); };
    if (command.graphs.empty()) {
        add(help);
        return options;
    }

    const std::map<std::string, Option> declared = GraphOptions(command, first_look(command, words)).options();
    for (const std::string& name : command.listed) {
        if (declared.contains(flag_for(name))) add(declared.at(flag_for(name)));
    }
    for (Option& option : options) option.shown = true;
    const auto shared = static_cast<std::ptrdiff_t>(options.size());
    std::ranges::for_each(of_session, add);
    add(help);
    const auto others = static_cast<std::ptrdiff_t>(options.size());
    for (const auto& [name, option] : declared) add(option);
    std::rotate(options.begin() + shared, options.begin() + others, options.end());
    return options;
}

void check_named_graph(const Command& command, const std::vector<std::string>& words) {
    if (command.graphs.empty()) return;
    const Arguments typed = first_look(command, words);
    const std::string name = typed.text("graph").value_or(command.graphs.front());
    if (name.empty()) return;
    graph::LoadOptions options{settings_of(typed), graph_folders(), /*allow_unset=*/true};
    for (const auto& [setting, value] : options.settings) options.may_be_unused.insert(setting);
    graph::load_graph(graph_file(name), load_plugins(typed), options);
}

std::vector<Option> shown(std::vector<Option> options) {
    std::erase_if(options, [](const Option& option) { return !option.shown; });
    return options;
}

Names joined(std::initializer_list<Names> lists) {
    Names all;
    for (const Names& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
}

}  // namespace unshimmer::cli
