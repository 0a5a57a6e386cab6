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

/// What a node may ask about its place in a graph, by the numbers of its ports. `Call` says what each means.
struct Surroundings {
    std::function<Value(std::size_t input)> lineage;
    std::function<bool(std::size_t output)> is_read;
};

/// What a node asks of the engine as it is created.
struct Requirements {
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
    const unshimmer::plugins::Surroundings* surroundings = nullptr;  ///< only while a node of a graph is created
    Value result;
    unshimmer::plugins::Requirements requirements;
    std::string error;
};
