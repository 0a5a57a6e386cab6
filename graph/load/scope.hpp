#pragma once

#include <set>

#include "graph/graph.hpp"
#include "graph/load/file.hpp"
#include "plugins/params.hpp"

namespace unshimmer::graph {

/// A value on its way to a parameter.
struct Argument {
    Value value;
    std::string parameter;           ///< the graph parameter that it came from, if any
    std::vector<std::string> unset;  ///< the including graphs' parameters that would have given it a value
    bool from_setting = false;
    bool faulty = false;            ///< its fault has been reported
    bool fixed = false;             ///< an including graph wrote it out, so no setting changes it
    bool condition = false;         ///< a graph tests it in `when`, as it may a path
    bool passed_condition = false;  ///< an including graph does

    /// Its value, where the text of a setting is read as `type`. A switch takes the truth of a passed condition.
    Value as(plugins::ParamType type) const;

    /// Nothing, false, 0 and empty text are false.
    bool truth() const;
};

using Arguments = std::map<std::string, Argument>;

/// A run's settings, and which of them a graph has asked for.
class SettingsInUse {
public:
    explicit SettingsInUse(const Settings& settings) : settings_(settings) {}

    std::optional<Argument> take(const std::string& name);

    /// Says that an argument decides which nodes there are.
    void note_deciding(const Argument& argument);
    const std::set<std::string>& deciding() const { return deciding_; }

    void report_unused(const std::set<std::string>& excused, const Place& place, Faults& faults) const;

private:
    const Settings& settings_;
    std::set<std::string> asked_for_, deciding_;
};

/// The parameters of one graph file, with their values.
class Scope {
public:
    /// Each takes the value that is `passed` by the including graph, or else the setting of its name, or else its
    /// default.
    Scope(const GraphFile& file, const Arguments& passed, SettingsInUse& settings, Faults& faults);

    /// Reads a parameter's text as the type that a node wants of it, so that `when` sees what that node sees.
    void read_as(const Value& written, plugins::ParamType type);

    const Arguments& values() const { return values_; }

    /// "$name" is a parameter, and "$$" starts text with a dollar sign.
    Argument evaluate(const Value& written, const Place& place) const;

    /// Whether every condition is met: true, "$name" or "!$name".
    bool holds(const std::vector<Value>& conditions, const Place& place) const;

private:
    Arguments values_;
    SettingsInUse& settings_;
    Faults& faults_;
};

}  // namespace unshimmer::graph
