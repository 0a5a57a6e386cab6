#include "treatment.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

namespace unshimmer::recognise {
namespace {

const std::set<std::string> harmless{"branches", "frames", "poses", "precision", "spread", "stills", "video"};

/// `look` changes no crop. The others only move a generated face towards the fused one, for which a generated face's
/// thresholds are strict enough.
const std::set<std::string> harmless_nodes{"look", "screen", "smooth", "fade"};

std::string text_of(const Value& value) {
    if (value.kind() == Kind::text) return value.as<std::string>();
    if (value.kind() == Kind::number) return fmt::to_string(value.as<double>());
    if (value.kind() == Kind::boolean) return fmt::to_string(value.as<bool>());
    std::vector<std::string> parts;
    if (value.kind() == Kind::list) std::ranges::transform(value.items(), std::back_inserter(parts), text_of);
    if (value.kind() == Kind::record) {
        for (const auto& [key, item] : value.fields()) parts.push_back(key + '=' + text_of(item));
    }
    return fmt::format("[{}]", fmt::join(parts, " "));
}

}  // namespace

std::string treatment_of(const Value& lineage) {
    std::vector<std::string> steps;
    for (const Value& node : lineage.items()) {
        if (harmless_nodes.contains(node.get<std::string>("type"))) continue;
        std::map<std::string, std::string> settings;
        for (const auto& [name, value] : node["params"].fields()) {
            if (!harmless.contains(name)) settings[name] = text_of(value);
        }
        steps.push_back(node.get<std::string>("type"));
        for (const auto& [name, text] : settings) steps.back() += fmt::format(" {}={}", name, text);
        if (std::ranges::count(node.get<std::vector<std::string>>("adds"), "raw") > 0) steps.clear();
    }
    return fmt::to_string(fmt::join(steps, ", "));
}

}  // namespace unshimmer::recognise
