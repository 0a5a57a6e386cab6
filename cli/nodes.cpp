#include <fmt/ranges.h>

#include "cli/commands.hpp"
#include "cli/installation.hpp"
#include "cli/options.hpp"
#include "graph/faults.hpp"
#include "graph/json.hpp"
#include "graph/schema.hpp"
#include "plugins/params.hpp"

namespace unshimmer::cli {
namespace {

using plugins::NodeType;
using plugins::ParamSpec;
using plugins::PortSpec;

const char* concurrency_of(const NodeType& type) {
    constexpr std::array names{"parallel", "replicated", "in order for each clip", "serial"};
    return names.at(static_cast<std::size_t>(type.concurrency));
}

Value ports_of(const std::vector<PortSpec>& ports, const char* verb) {
    std::vector<Value> records;
    records.reserve(ports.size());
    for (const PortSpec& port : ports) {
        records.push_back(Value::record(
            {{"name", port.name}, {"type", port.type}, {verb, port.fields}, {"optional", port.optional}}));
    }
    return records;
}

Value record_of(const NodeType& type) {
    std::vector<Value> params;
    params.reserve(type.params.size());
    for (const ParamSpec& param : type.params) {
        params.push_back(Value::record({{"name", param.name},
                                        {"accepts", plugins::describe_values(param)},
                                        {"default", param.fallback},
                                        {"required", param.required},
                                        {"help", param.help}}));
    }
    return Value::record({{"name", type.name},
                          {"plugin", type.plugin},
                          {"help", type.help},
                          {"concurrency", concurrency_of(type)},
                          {"inputs", ports_of(type.inputs, "needs")},
                          {"outputs", ports_of(type.outputs, "adds")},
                          {"params", params}});
}

std::string port_lines(const std::vector<PortSpec>& ports, const char* role, const char* verb) {
    std::string text;
    for (const PortSpec& port : ports) {
        text += fmt::format("- {} `{}` ({}{})", role, port.name, port.type, port.optional ? ", optional" : "");
        text += port.fields.empty() ? "\n" : fmt::format(" {} {}\n", verb, fmt::join(port.fields, ", "));
    }
    return text;
}

/// In Markdown, since the manual's reference is this same text.
std::string page_of(const NodeType& type) {
    std::string text =
        fmt::format("## {}\n\n{}\nPlugin `{}`; {}.\n\n", type.name, type.help, type.plugin, concurrency_of(type));
    text += port_lines(type.inputs, "Input", "needs") + port_lines(type.outputs, "Output", "adds");
    for (const ParamSpec& param : type.params) {
        const std::string unset = param.required ? "required" : "optional";
        const std::string fallback = param.fallback.is_nothing() ? unset : "default " + plugins::quote(param.fallback);
        text += fmt::format("- `{}`: {} ({}; {})\n", param.name, param.help, plugins::describe_values(param), fallback);
    }
    return text;
}

int nodes(const Arguments& arguments) {
    const plugins::Registry registry = load_plugins(arguments);
    if (arguments.has("schema")) {
        fmt::print("{}\n", graph::schema_of(registry));
        return done;
    }
    const bool json = arguments.has("json");
    if (const auto name = arguments.text("name")) {
        const NodeType* type = registry.find(*name);
        if (!type) throw UsageError(graph::unknown_node_type(*name, graph::keys_of(registry.types())));
        fmt::print("{}", json ? graph::to_json_text(record_of(*type)) + "\n" : page_of(*type));
        return done;
    }
    std::vector<Value> records;
    std::vector<std::string> texts;
    if (arguments.has("all"))
        texts.emplace_back("# Nodes\n\n`unshimmer nodes --all` makes this page from the nodes' declarations.\n");
    for (const auto& [name, type] : registry.types()) {
        records.push_back(record_of(type));
        texts.push_back(arguments.has("all") ? "\n" + page_of(type) : fmt::format("{:<19}{}\n", name, type.help));
    }
    fmt::print("{}", json ? graph::to_json_text(Value::record({{"nodes", records}})) + "\n"
                          : fmt::to_string(fmt::join(texts, "")));
    return done;
}

}  // namespace

Command nodes_command() {
    return {.name = "nodes",
            .summary = "List the kinds of node, or describe one.",
            .operands = {{"name", "NAME", "a kind of node", Option::own}},
            .options = {{"all", "", "describe every one", Option::own},
                        {"schema", "", "print the JSON Schema of graph files", Option::own},
                        option::json,
                        option::plugins},
            .examples = {"nodes", "nodes gan-invert"},
            .run = nodes};
}

}  // namespace unshimmer::cli
