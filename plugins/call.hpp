#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <unshimmer/plugin.hpp>

namespace unshimmer::plugins {

using Clock = std::chrono::steady_clock;

enum class Severity { warning = US_WARNING, damage = US_DAMAGE, error = US_ERROR };

/// Hears what a node says during a call, on the call's thread.
class Listener {
public:
    virtual ~Listener() = default;
    virtual void report(Severity severity, const std::string& message) = 0;
    virtual void count(const std::string& name, std::int64_t amount) = 0;
    virtual void note(const std::string& name, const Value& value) = 0;
    virtual void expect(std::int64_t ticks) = 0;
    virtual bool cancelled() const = 0;
    virtual bool damaged() const = 0;
    virtual void trace(const std::string& row, Clock::time_point start, Clock::time_point end) = 0;
};

/// For an input's number, what `Call::lineage` gives.
using Lineage = std::function<Value(std::size_t port)>;

/// What a node asks of the engine as it is created.
struct Wishes {
    Window window;
    bool stream = false;
    std::optional<int> threads;  ///< of its own; 0 is one for each stream
};

}  // namespace unshimmer::plugins

/// The host's side of one call to a node.
struct us_call {
    using Value = unshimmer::Value;

    /// `clip` must outlive this.
    us_call(unshimmer::plugins::Listener& hearer, const Value& clip, std::uint64_t seed)
        : listener(&hearer),
          info{sizeof(us_call_info), US_COMPLETE, clip.handle(), 0, -1, 0, 0, seed, US_HOST, 1, nullptr, nullptr, 0} {}

    /// `window` has a value for each port, for each tick of `reach` in turn.
    void set_inputs(std::span<const Value> window, std::size_t ports, unshimmer::Window reach) {
        info.inputs = Value::handles(window);
        info.input_ports = ports;
        info.past = reach.past;
        info.future = reach.future;
    }

    unshimmer::plugins::Listener* listener;
    us_call_info info;
    std::string_view speaker;  ///< what goes before each of the node's messages
    std::span<const Value> params;
    std::span<Value> outputs;
    const unshimmer::plugins::Lineage* lineage = nullptr;  ///< only while a node of a graph is created

    /// An input that nothing reads after this call, if there is one. An output that is set to it is its `heir`, and
    /// takes over its reference once the node has returned.
    Value* last_read = nullptr;
    Value* heir = nullptr;

    Value result;
    unshimmer::plugins::Wishes wishes;
    std::string error;
};
