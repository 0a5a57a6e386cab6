#include "graph/schema.hpp"

#include <nlohmann/json.hpp>

#include "graph/faults.hpp"
#include "graph/json.hpp"

namespace unshimmer::graph {
namespace {

constexpr auto outline = R"json({
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "unshimmer graph",
  "type": "object",
  "required": ["version", "nodes"],
  "additionalProperties": false,
  "properties": {
    "$schema": {"type": "string"},
    "version": {"const": 1},
    "description": {"type": "string"},
    "params": {"type": "object"},
    "help": {"type": "object", "additionalProperties": {"type": "string"}},
    "inputs": {"type": ["array", "string"], "items": {"type": "string"}},
    "outputs": {"$ref": "#/$defs/links"},
    "nodes": {"type": "object", "propertyNames": {"pattern": "^[^./]+$"}, "additionalProperties": {"$ref": "#/$defs/node"}}
  },
  "$defs": {
    "links": {"type": "object", "additionalProperties": {"type": "string"}},
    "deferred": {"type": ["string", "null"], "pattern": "^\\$[^$]"},
    "condition": {"type": ["boolean", "string"], "pattern": "^(!?\\$|read$)"},
    "node": {
      "type": "object",
      "required": ["type"],
      "additionalProperties": false,
      "properties": {
        "type": {"type": "string"},
        "description": {"type": "string"},
        "params": {"type": "object"},
        "expose": {"type": ["array", "string", "object"], "items": {"anyOf": [{"type": "string"}, {"$ref": "#/$defs/links"}]}},
        "inputs": {"$ref": "#/$defs/links"},
        "when": {"anyOf": [{"$ref": "#/$defs/condition"}, {"type": "array", "items": {"$ref": "#/$defs/condition"}}]}
      }
    }
  }
})json";

Json param_schema(const plugins::ParamSpec& param) {
    Json schema{{"description", param.help}};
    if (!param.fallback.is_nothing()) schema["default"] = to_json(param.fallback);
    if (param.type == plugins::ParamType::any) return schema;

    constexpr std::array types{"boolean", "integer", "number", "string"};
    Json literal{{"type", types.at(static_cast<std::size_t>(param.type))}};
    if (param.range) literal.update({{"minimum", to_json(param.range->min)}, {"maximum", to_json(param.range->max)}});
    if (!param.choices.empty()) literal["enum"] = param.choices;
    schema["anyOf"] = {literal, {{"$ref", "#/$defs/deferred"}}};
    return schema;
}

Json rule_for(const plugins::NodeType& type) {
    Json params = Json::object();
    for (const plugins::ParamSpec& param : type.params) params[param.name] = param_schema(param);
    Json rule;
    rule["if"]["properties"]["type"]["const"] = type.name;
    rule["then"]["description"] = type.help;
    rule["then"]["properties"]["params"] = {{"properties", params}, {"additionalProperties", false}};
    rule["then"]["properties"]["inputs"]["propertyNames"]["enum"] = names_of(type.inputs);
    return rule;
}

}  // namespace

std::string schema_of(const plugins::Registry& registry) {
    Json schema = Json::parse(outline);
    Json& node = schema["$defs"]["node"];
    node["properties"]["type"]["examples"] = keys_of(registry.types());
    for (const auto& [name, type] : registry.types()) node["allOf"].push_back(rule_for(type));
    return json_text(schema, 1);
}

}  // namespace unshimmer::graph
