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

    const Wishes& wishes() const { return wishes_; }
    Window window() const { return wishes_.window; }

    std::vector<Value> clips(us_call call) const;

    /// For each clip, whether the node has done it already. The call's clip is the list of all of them.
    std::vector<bool> plan(us_call call) const;

    /// The clip's state, which must be given to `close`.
    void* open(us_call call) const;

    /// False at the end of a source's clip. `call` may have served for earlier calls, to this node or another.
    bool process(void* state, us_call& call) const {
        prepare(call);
        call.error.clear();
        const int32_t status = checked(hooks_.process(instance_.get(), state, &call), call);
        if (call.heir) *std::exchange(call.heir, nullptr) = std::move(*call.last_read);
        return status == US_OK;
    }

    void close(void* state, us_call call) const;

    /// A record, or nothing.
    Value finish(us_call call) const;

private:
    void prepare(us_call& call) const {
        call.speaker = speaker_;
        call.params = params_;
    }
    static int32_t checked(int32_t status, const us_call& call) {
        if (status != US_OK && status != US_END) fail(call);
        return status;
    }
    [[noreturn]] static void fail(const us_call& call);
    void run(us_hook hook, void* state, us_call& call) const;

    const us_node& hooks_;
    std::string speaker_;
    std::span<const Value> params_;
    std::unique_ptr<void, us_free> instance_;
    Wishes wishes_;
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
