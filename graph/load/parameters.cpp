#include "graph/load/parameters.hpp"

namespace unshimmer::graph {

void ParameterIndex::add_file(const GraphFile& file, const Arguments& values, std::size_t depth) {
    for (const auto& [name, fallback] : file.params) {
        if (values.at(name).fixed) continue;
        Entry& entry = entries_[name];
        entry.parameter.own = entry.parameter.own || depth == 0;
        if (entry.fallback.is_nothing()) entry.fallback = fallback;
    }
    for (const auto& [name, help] : file.help) {
        if (entries_.contains(name) && entries_[name].help.empty()) entries_[name].help = help;
    }
}

void ParameterIndex::add_use(const Argument& argument, const std::string& node, const plugins::ParamSpec& spec,
                             std::size_t depth) {
    if (argument.fixed) return;
    std::vector<std::string> names = argument.unset;
    names.push_back(argument.parameter);
    for (const std::string& name : names) {
        if (!entries_.contains(name)) continue;
        Entry& entry = entries_[name];
        entry.parameter.targets.insert(node + "." + spec.name);
        if (depth >= entry.depth) continue;
        entry.depth = depth;
        static_cast<plugins::ParamSpec&>(entry.parameter) = spec;
    }
}

std::map<std::string, Parameter> ParameterIndex::parameters() const {
    std::map<std::string, Parameter> all;
    for (const auto& [name, entry] : entries_) {
        Parameter& parameter = all[name] = entry.parameter;
        parameter.name = name;
        if (!entry.help.empty()) parameter.help = entry.help;
        if (!entry.fallback.is_nothing()) parameter.fallback = entry.fallback;
        if (entry.fallback.kind() == Kind::boolean) parameter.type = plugins::ParamType::boolean;
    }
    return all;
}

}  // namespace unshimmer::graph
