#pragma once

#include <unshimmer/plugin.hpp>

namespace unshimmer::plugins {

enum class ParamType { boolean, integer, number, text, any };

struct ParamSpec {
    std::string name, help, unit;
    ParamType type = ParamType::any;
    Value fallback;
    bool required = false;
    std::optional<Range> range;
    std::vector<std::string> choices;
    FileUse file_use = no_file;
};

struct PortSpec {
    std::string name, type;
    std::vector<std::string> fields;  ///< needed by an input, or added by an output
    bool optional = false;
};

/// A kind of node, as its plugin declares it.
struct NodeType {
    /// Throws if the declaration breaks a rule of the ABI.
    NodeType(const us_node& declared, std::string plugin_name);

    bool is_source() const { return hooks.clips != nullptr; }

    /// Whether its calls come one at a time and in order, at least within a clip.
    bool is_ordered() const { return concurrency == Concurrency::per_clip || concurrency == Concurrency::serial; }

    std::string name, help, plugin;
    std::string origin;        ///< where its plugin came from: the path of the file, if it was loaded from one
    bool third_party = false;  ///< its messages start with `origin`
    Concurrency concurrency;
    bool blocking;
    std::vector<ParamSpec> params;
    std::vector<PortSpec> inputs, outputs;
    std::optional<std::size_t> mapped_input;
    us_node hooks;
};

}  // namespace unshimmer::plugins
