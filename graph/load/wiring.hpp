#pragma once

#include "graph/faults.hpp"
#include "graph/graph.hpp"

namespace unshimmer::graph {

/// A "node" or "node.port" as a file has it.
struct Reference {
    std::string prefix;  ///< of the names in that file, such as "method/"
    std::string target;
    Place place;
};

/// What the names in graph files stand for. Follows references through includes and bypasses to real outputs.
class Wiring {
public:
    /// A port that hands on another; with no reference it always has nothing.
    struct Relay {
        std::string name;
        std::optional<Reference> reference;
    };

    explicit Wiring(Faults& faults) : faults_(faults) {}

    void add_node(const std::string& name, std::size_t index, const plugins::NodeType& type);

    /// An included graph, one of its inputs, or a bypassed node. If it is `open`, any other port has nothing.
    void add_relays(const std::string& name, std::vector<Relay> ports, bool open = false);

    /// Says that the parameter `role` chose an included graph. If an output is missing, its `outputs` are then at
    /// fault.
    void mark_chosen(const std::string& name, const std::string& role, const Place& outputs);

    /// A node whose fault has been reported, so that references to it add no more.
    void add_faulty(const std::string& name);

    /// Nothing for a port that always has nothing, and after a fault.
    std::optional<Edge> follow(Reference reference) const;

private:
    struct Entry {
        std::vector<Relay> ports;
        std::optional<std::size_t> node;
        bool open = false;
        std::string role;  ///< empty unless it is a chosen graph
        Place outputs;
    };

    void report_missing(const Entry& entry, const std::string& name, const std::string& port, const Place& place) const;

    std::vector<std::string> names_within(const std::string& prefix) const;

    std::map<std::string, Entry> entries_;
    Faults& faults_;
};

}  // namespace unshimmer::graph
