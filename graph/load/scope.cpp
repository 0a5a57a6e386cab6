#include "graph/load/scope.hpp"

#include <fmt/format.h>

namespace unshimmer::graph {
namespace {

using plugins::ParamType;

std::string text_or_empty(const Value& value) { return value.kind() == Kind::text ? value.as<std::string>() : ""; }

}  // namespace

Value Argument::as(ParamType type) const {
    if (type == ParamType::boolean && passed_condition) return truth();
    return from_setting && value.kind() == Kind::text ? plugins::parse_param(type, value.as<std::string>()) : value;
}

bool Argument::truth() const {
    switch (value.kind()) {
        case Kind::nothing:
            return false;
        case Kind::boolean:
            return value.as<bool>();
        case Kind::number:
            return value.as<double>() != 0;
        case Kind::text:
            return value.size() > 0;
        default:
            return true;
    }
}

std::optional<Argument> SettingsInUse::take(const std::string& name) {
    asked_for_.insert(name);
    const auto found = settings_.find(name);
    if (found == settings_.end()) return {};
    return Argument{.value = found->second, .parameter = name, .from_setting = true};
}

void SettingsInUse::note_deciding(const Argument& argument) {
    if (argument.from_setting) deciding_.insert(argument.parameter);
}

void SettingsInUse::report_unused(const std::set<std::string>& excused, const Place& place, Faults& faults) const {
    for (const auto& [name, value] : settings_) {
        if (asked_for_.contains(name) || excused.contains(name)) continue;
        std::vector<std::string> alike;
        for (const std::string& known : asked_for_) {
            if ((known.find('.') == std::string::npos) == (name.find('.') == std::string::npos)) alike.push_back(known);
        }
        faults.add_unknown(place, "parameter", name, alike);
    }
}

Scope::Scope(const GraphFile& file, const Arguments& passed, SettingsInUse& settings, Faults& faults)
    : settings_(settings), faults_(faults) {
    for (const auto& [name, fallback] : file.params) {
        const bool is_switch = fallback.kind() == Kind::boolean;
        Argument argument = settings.take(name).value_or(Argument{fallback, name});
        const auto given = passed.find(name);
        if (given != passed.end() && (!given->second.value.is_nothing() || given->second.faulty)) {
            argument = given->second;
            argument.passed_condition = argument.condition;
            argument.fixed = argument.fixed || argument.parameter.empty();
            if (is_switch && !argument.parameter.empty()) {
                argument.value = argument.as(ParamType::boolean);
                argument.value = argument.truth();
            }
        } else if (given != passed.end()) {
            argument.unset = given->second.unset;
            argument.unset.push_back(given->second.parameter);
        }
        if (fallback.kind() == Kind::number) argument.value = argument.as(ParamType::number);
        if (is_switch) argument.value = argument.as(ParamType::boolean);
        if (is_switch && argument.value.kind() != Kind::boolean) {
            faults.add(file.place / "params" / name, "expected true or false, got " + plugins::quote(argument.value));
            argument.faulty = true;
        }
        values_[name] = argument;
    }
    for (const NodeEntry& node : file.nodes) {
        for (const Value& condition : node.when) {
            const std::string text = text_or_empty(condition);
            const auto tested = values_.find(text.substr(text.find('$') + 1));
            if (tested != values_.end()) tested->second.condition = true;
        }
    }
}

void Scope::read_as(const Value& written, ParamType type) {
    const std::string text = text_or_empty(written);
    const auto found = text.starts_with('$') ? values_.find(text.substr(1)) : values_.end();
    if (found != values_.end() && found->second.condition) found->second.value = found->second.as(type);
}

Argument Scope::evaluate(const Value& written, const Place& place) const {
    const std::string text = text_or_empty(written);
    if (!text.starts_with('$')) return {written};
    if (text.starts_with("$$")) return {text.substr(1)};

    const std::string name = text.substr(1);
    if (const auto found = values_.find(name); found != values_.end()) {
        Argument argument = found->second;
        if (argument.parameter.empty()) argument.parameter = name;
        return argument;
    }
    faults_.add_unknown(place, "graph parameter", name, keys_of(values_));
    return {.faulty = true};
}

bool Scope::holds(const std::vector<Value>& conditions, const Place& place) const {
    bool all = true;
    for (const Value& condition : conditions) {
        const std::string text = text_or_empty(condition);
        const bool negated = text.starts_with("!$");
        if (condition.kind() != Kind::boolean && !negated && !text.starts_with('$')) {
            faults_.add(place, fmt::format(R"(expected true, false, "$name", "!$name" or "read", got {})",
                                           plugins::quote(condition)));
            continue;
        }
        const Argument tested = evaluate(negated ? Value(text.substr(1)) : condition, place);
        settings_.note_deciding(tested);
        all = all && tested.truth() != negated;
    }
    return all;
}

}  // namespace unshimmer::graph
