#pragma once

#include "plugins/call.hpp"
#include "plugins/node_type.hpp"

namespace unshimmer::plugins {

/// An instance of a node. Each function runs one hook, if the node has it, and throws std::runtime_error if that fails.
class Node {
public:
    /// The most ticks that a window may reach on each side.
    static constexpr int max_window = 10'000;

    /// `params` have been checked, and are in the order of their declaration.
    Node(const NodeType& type, std::span<const Value> params, us_call call);

    const Requirements& requirements() const { return requirements_; }
    Window window() const { return requirements_.window; }

    std::vector<Value> clips(us_call call) const;

    /// For each clip, whether the node has done it already. The call's clip is the list of all of them.
    std::vector<bool> plan(us_call call) const;

    /// The clip's state, which must be given to `close`.
    void* open(us_call call) const;

    /// False at the end of a source's clip.
    bool process(void* state, us_call& call) const;

    void close(void* state, us_call call) const;

    /// A record, or nothing.
    Value finish(us_call call) const;

private:
    void prepare(us_call& call) const;
    void run(us_hook hook, void* state, us_call& call) const;

    const us_node& hooks_;
    std::string speaker_;
    std::span<const Value> params_;
    std::unique_ptr<void, us_free> instance_;
    Requirements requirements_;
};

/// Whether a node is skipped on a tick with these inputs, one for each port.
inline bool is_skipped(const NodeType& type, std::span<const Value> inputs) {
    for (std::size_t port = 0; port < inputs.size(); ++port) {
        if (inputs[port].is_nothing() && !type.inputs[port].optional) return true;
    }
    return false;
}

/// Makes a mapped node's outputs, a list for each port, from those of its items, which lie item after item.
void gather(std::span<const Value> item_outputs, std::span<Value> outputs);

}  // namespace unshimmer::plugins
