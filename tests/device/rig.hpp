#pragma once

#include "tests/device/mix.hpp"
#include "tests/device/watched_device.hpp"
#include "tests/graph/scripted.hpp"

namespace unshimmer::test {

using Words = std::vector<Mix::Word>;

/// A device for one test, and the means to write nodes that work on either side.
struct Rig {
    using Queue = std::function<void(void* stream, const Mix&)>;

    Rig(std::shared_ptr<device::Device> inner, Queue queue_mix)
        : device(std::make_shared<WatchedDevice>(std::move(inner))), queue(std::move(queue_mix)) {}

    graph::RunOptions options(int threads = 2, int streams = 3) const {
        return {.threads = threads, .device = 0, .streams = streams, .open_device = [this](int) { return device; }};
    }

    /// Does it now, or queues it if the call has a stream.
    void apply(Call& call, const Mix& mix) const { call.stream() ? queue(call.stream(), mix) : mix.apply_all(); }

    /// A new tensor on the call's side, with the mix of those of `a` and `b` that are not nothing.
    Value mix(Call& call, const Value& a, const Value& b = {}, Mix work = {}, int length = Mix::words) const {
        if (!a.is_nothing()) work.a = static_cast<const Mix::Word*>(call.map(a).data);
        if (!b.is_nothing()) work.b = static_cast<const Mix::Word*>(call.map(b).data);
        const BlankTensor made = call.make_tensor(US_I32, {length});
        work.out = static_cast<Mix::Word*>(made.data);
        apply(call, work);
        return made.value;
    }

    /// A device node that mixes its inputs.
    Script mixer(int delay_us = 0) const {
        return on_stream([this, delay_us](Call& call, const Input& a, const Input& b) {
            return mix(call, call.get(a), call.get(b), {.delay_us = delay_us});
        });
    }

    /// For a source: a different tensor on each tick.
    Source::Make noise() const {
        return
            [this](Call& call) { return mix(call, {}, {}, {.salt = static_cast<Mix::Word>(call.seed(call.tick()))}); };
    }

    static Script on_stream(decltype(Script::process) process) {
        return {.process = std::move(process), .setup = [](Call& call) { call.use_stream(); }};
    }

    std::shared_ptr<WatchedDevice> device;
    Queue queue;
};

inline Words words_of(const Value& tensor) {
    const auto* first = static_cast<const Mix::Word*>(tensor.map().data);
    return {first, first + Mix::words};
}

/// A host node that keeps the words of each tensor, or list of them, that it is given. It must be serial.
inline Script reader(std::vector<Words>& seen) {
    return {[&seen](Call& call, const Input& a, const Input& /*b*/) {
        const Value& given = call.get(a);
        for (const Value& tensor : given.kind() == Kind::list ? given.items() : std::vector{given})
            seen.push_back(words_of(tensor));
        return Value();
    }};
}

/// Every message of a run, a line for each.
inline std::string messages_of(const graph::RunResult& result) {
    std::string text;
    for (const graph::ClipResult& clip : result.clips) {
        for (const graph::Diagnostic& diagnostic : clip.diagnostics) text += diagnostic.text() + "\n";
    }
    for (const graph::Diagnostic& diagnostic : result.diagnostics) text += diagnostic.text() + "\n";
    return text;
}

}  // namespace unshimmer::test
