#include "graph/load/expand.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "graph/load/parameters.hpp"
#include "graph/load/scope.hpp"
#include "graph/load/wiring.hpp"

namespace unshimmer::graph {
namespace {

namespace fs = std::filesystem;
using plugins::NodeType;

constexpr auto include_type = "graph";
constexpr std::size_t max_nodes = 10'000;

/// A node of a file, with all that its words depend on.
struct Site {
    const NodeEntry& entry;
    const Scope& scope;
    const std::string& prefix;

    std::string name() const { return prefix + entry.name; }

    std::optional<Reference> input(const std::string& port) const {
        const auto link = std::ranges::find(entry.inputs, port, &Link::name);
        if (link == entry.inputs.end()) return {};
        return Reference{prefix, link->target, entry.place / "inputs" / port};
    }

    Arguments arguments() const {
        Arguments all;
        for (const auto& [key, value] : entry.params) all[key] = scope.evaluate(value, entry.place / "params" / key);
        return all;
    }
};

class Expander {
public:
    /// With an `index` to fill, no node is bypassed.
    Expander(const plugins::Registry& registry, const LoadOptions& options, Faults& faults,
             ParameterIndex* index = nullptr)
        : registry_(registry),
          options_(options),
          faults_(faults),
          settings_(options.settings),
          wiring_(faults),
          index_(index) {}

    Expansion expand(const GraphFile& file) {
        // On its own, a graph that is meant to be included can be checked, but not run.
        if (!file.inputs.empty() && !options_.allow_unset) {
            faults_.add(file.place / "inputs", "a graph with inputs can only be included by another, as --method does");
            all_seen_ = false;
        }
        for (const std::string& input : file.inputs) wiring_.add_faulty(input);
        add_nodes(file, file.place.file, "", {});

        for (const auto& [draft, port, reference] : joins_) {
            drafts_[draft].node.inputs[port] = wiring_.follow(reference);
        }
        for (const Link& output : file.outputs)
            read_outside_.push_back({"", output.target, file.place / "outputs" / output.name});
        std::vector<Edge> read;
        for (const Reference& reference : read_outside_) {
            if (const auto edge = wiring_.follow(reference)) read.push_back(*edge);
        }
        if (all_seen_) settings_.report_unused(options_.may_be_unused, chosen_file_.value_or(file.place), faults_);
        return {std::move(drafts_), std::move(read), all_seen_ && file.inputs.empty(), settings_.deciding()};
    }

private:
    struct Join {
        std::size_t draft, port;
        Reference reference;
    };

    void add_nodes(const GraphFile& file, const fs::path& path, const std::string& prefix, const Arguments& passed) {
        Scope scope(file, passed, settings_, faults_);
        for (const NodeEntry& entry : file.nodes) give_types(entry, scope);
        if (index_) index_->add_file(file, scope.values(), including_.size());
        including_.push_back(path);
        for (const NodeEntry& entry : file.nodes) {
            if (++entries_seen_ > max_nodes) {
                throw SetupError(
                    fmt::format("{}: a graph may have at most {} nodes", including_[0].string(), max_nodes));
            }
            const Site site{entry, scope, prefix};
            const NodeType* type = registry_.find(entry.type);
            if (!scope.holds(entry.when, entry.place / "when") && !index_) {
                bypass(site, type);
            } else if (entry.type == include_type) {
                include(site);
            } else if (type) {
                add_node(site, *type);
            } else {
                if (!entry.type.empty()) faults_.add(entry.place / "type", unknown_node_type(entry.type, types()));
                give_up(site);
            }
        }
        including_.pop_back();
    }

    void give_types(const NodeEntry& entry, Scope& scope) const {
        const NodeType* type = registry_.find(entry.type);
        if (!type) return;
        for (const auto& [name, written] : entry.params) {
            const auto spec = std::ranges::find(type->params, name, &plugins::ParamSpec::name);
            if (spec != type->params.end()) scope.read_as(written, spec->type);
        }
    }

    void add_node(const Site& site, const NodeType& type) {
        const Place& place = site.entry.place;
        wiring_.add_node(site.name(), drafts_.size(), type);
        Draft draft;
        draft.node = {site.name(), &type, params(site, type, draft.settings),
                      std::vector<std::optional<Edge>>(type.inputs.size())};
        draft.place = place;
        draft.only_if_read = site.entry.only_if_read;
        check_names(names_of(site.entry.inputs), names_of(type.inputs), "input", place / "inputs");
        for (std::size_t port = 0; port < type.inputs.size(); ++port) {
            const plugins::PortSpec& spec = type.inputs[port];
            if (const auto reference = site.input(spec.name)) {
                joins_.push_back({drafts_.size(), port, *reference});
            } else if (!spec.optional) {
                faults_.add(place / "inputs", fmt::format("`{}` needs the input `{}`", type.name, spec.name));
            }
        }
        drafts_.push_back(std::move(draft));
    }

    std::vector<Value> params(const Site& site, const NodeType& type, std::set<std::string>& settings_taken) {
        const Place place = site.entry.place / "params";
        Arguments arguments = site.arguments();
        check_names(keys_of(arguments), names_of(type.params), "parameter", place);

        std::vector<Value> values;
        for (const plugins::ParamSpec& spec : type.params) {
            const Argument argument = settings_.take(site.name() + "." + spec.name).value_or(arguments[spec.name]);
            if (argument.from_setting) settings_taken.insert(argument.parameter);
            if (index_) index_->add_use(arguments[spec.name], site.name(), spec, including_.size());
            const bool unset = argument.value.is_nothing() && !argument.parameter.empty();
            Value& value = values.emplace_back();
            if (argument.faulty || (unset && options_.allow_unset)) continue;
            try {
                value = plugins::checked_param(spec, argument.as(spec.type));
            } catch (const std::invalid_argument& error) {
                const std::string hint =
                    unset ? fmt::format("; give it one with --set {}=VALUE", argument.parameter) : "";
                faults_.add(argument.from_setting ? Place{"", argument.parameter} : place / spec.name,
                            error.what() + hint);
            }
        }
        return values;
    }

    /// Each output hands on the input of its name, or else the first of its type.
    void bypass(const Site& site, const NodeType* type) {
        std::vector<Wiring::Relay> relays;
        if (type) {
            for (const plugins::PortSpec& output : type->outputs) {
                auto input = std::ranges::find(type->inputs, output.name, &plugins::PortSpec::name);
                if (input == type->inputs.end())
                    input = std::ranges::find(type->inputs, output.type, &plugins::PortSpec::type);
                relays.push_back({output.name, input == type->inputs.end() ? std::nullopt : site.input(input->name)});
            }
        } else {
            for (const Link& link : site.entry.inputs) relays.push_back({link.name, site.input(link.name)});
        }
        wiring_.add_relays(site.name(), std::move(relays), /*open=*/type == nullptr);
    }

    void include(const Site& site) {
        const Place& place = site.entry.place;
        if (site.entry.only_if_read)
            faults_.add(place / "when", R"("read" is for a node, and not for an included graph)");
        Arguments passed = site.arguments();
        const Argument named = passed["file"];
        passed.erase("file");
        settings_.note_deciding(named);
        const std::vector<std::string> given = names_of(site.entry.inputs);
        const Role role{named.parameter.empty() ? Role().name : named.parameter,
                        Role::Inputs(given.begin(), given.end())};
        const auto path = locate(named, role, named.from_setting ? Place() : place / "params" / "file");
        const auto file = path ? read_graph_file(*path, faults_) : std::nullopt;
        if (!file) return give_up(site);

        // A graph that a parameter chooses must fit its place, and takes only the offered parameters that it has.
        const bool chosen = !named.parameter.empty();
        if (chosen && !file->takes(*role.inputs)) {
            faults_.add(file->place / "inputs",
                        fmt::format("as the `{}`, this graph needs \"inputs\": {}", role.name, given));
            return give_up(site);
        }
        if (named.from_setting) chosen_file_ = file->place;
        if (!chosen) {
            std::vector<std::string> declared;
            for (const Field& param : file->params) declared.push_back(param.key);
            check_names(keys_of(passed), declared, "parameter", place / "params");
        }
        check_names(given, file->inputs, "input", place / "inputs");

        const std::string prefix = site.name() + "/";
        for (const std::string& input : file->inputs) {
            if (const auto reference = site.input(input)) {
                wiring_.add_relays(prefix + input, {{input, reference}});
            } else {
                faults_.add(place / "inputs", fmt::format("{} needs the input `{}`", path->string(), input));
                wiring_.add_faulty(prefix + input);
            }
        }
        std::vector<Wiring::Relay> outputs;
        for (const auto& [name, target] : file->outputs) {
            outputs.push_back({name, Reference{prefix, target, file->place / "outputs" / name}});
            if (options_.also_read.contains(name)) read_outside_.push_back(*outputs.back().reference);
        }
        wiring_.add_relays(site.name(), std::move(outputs));
        if (chosen) wiring_.mark_chosen(site.name(), role.name, file->place / "outputs");
        add_nodes(*file, *path, prefix, passed);
    }

    std::optional<fs::path> locate(const Argument& named, const Role& role, const Place& place) {
        if (named.faulty || (named.value.is_nothing() && !named.parameter.empty() && options_.allow_unset)) return {};
        if (named.value.kind() != Kind::text) {
            faults_.add(place, "expected the graph to include, got " + plugins::quote(named.value));
            return {};
        }
        fs::path path = named.value.as<std::string>();
        if (path.extension() != ".json") {
            try {
                path = find_graph(path.string(), options_.folders, role);
            } catch (const SetupError& error) {
                faults_.add(place, error.what());
                return {};
            }
        } else if (!named.from_setting) {
            path = including_.back().parent_path() / path;
        }
        std::error_code error;
        if (!fs::exists(path, error)) {
            faults_.add(place, path.string() + ": there is no such graph file");
            return {};
        }
        if (std::ranges::any_of(including_,
                                [&](const fs::path& outer) { return fs::equivalent(outer, path, error); })) {
            faults_.add(place, path.string() + " includes itself");
            return {};
        }
        return path;
    }

    void give_up(const Site& site) {
        wiring_.add_faulty(site.name());
        all_seen_ = false;
    }

    void check_names(const std::vector<std::string>& given, const std::vector<std::string>& known, const char* what,
                     const Place& place) {
        for (const std::string& name : given) {
            if (std::ranges::count(known, name) == 0) faults_.add_unknown(place / name, what, name, known);
        }
    }

    std::vector<std::string> types() const {
        std::vector<std::string> names = keys_of(registry_.types());
        names.emplace_back(include_type);
        return names;
    }

    const plugins::Registry& registry_;
    const LoadOptions& options_;
    Faults& faults_;
    SettingsInUse settings_;
    Wiring wiring_;
    ParameterIndex* index_;
    std::vector<Reference> read_outside_;
    std::vector<Draft> drafts_;
    std::vector<Join> joins_;
    std::vector<fs::path> including_;
    std::optional<Place> chosen_file_;  ///< one that a setting names, and so the likeliest to lack a parameter
    std::size_t entries_seen_ = 0;
    bool all_seen_ = true;  ///< if not, a setting may be meant for a part that could not be read
};

}  // namespace

Expansion expand(const GraphFile& file, const plugins::Registry& registry, const LoadOptions& options, Faults& faults) {
    return Expander(registry, options, faults).expand(file);
}

std::map<std::string, Parameter> parameters_of(const fs::path& path, const plugins::Registry& registry,
                                               const LoadOptions& options) {
    if (std::error_code absent; !fs::is_regular_file(path, absent)) return {};  // a pipe can be read only once
    Faults ignored;
    ParameterIndex index;
    if (const auto file = read_graph_file(path, ignored)) Expander(registry, options, ignored, &index).expand(*file);
    return index.parameters();
}

}  // namespace unshimmer::graph
