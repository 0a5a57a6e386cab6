#pragma once

#include <cstdint>
#include <unshimmer/declare.hpp>
#include <unshimmer/seed.hpp>

namespace unshimmer {

enum class Ending { complete = US_COMPLETE, failed = US_CLIP_FAILED, stopped = US_STOPPED };

/// A new tensor, and where to write its elements.
struct BlankTensor {
    Value value;
    void* data;
};

/// A node's view of the engine. It lasts for one call: never keep it in a node or its state.
class Call {
public:
    explicit Call(us_call* call) : call_(call), info_(*host().info(call)) {}

    /// An input's value on this tick, or `tick_offset` ticks later within the window. Past a clip's ends it is nothing.
    /// The reference lasts for this call; a copy lasts for as long as it is kept.
    const Value& get(const Input& port, int tick_offset = 0) const {
        if (port.index() >= info_.input_ports || tick_offset < -info_.past || tick_offset > info_.future) {
            static const Value nothing;
            return nothing;
        }
        const auto* window = reinterpret_cast<const Value*>(info_.inputs);  // see Value::handles
        return window[(info_.past + tick_offset) * info_.input_ports + port.index()];
    }

    /// The item of a mapped input that this call is for.
    Value item(const Input& port) const { return get(port).at(static_cast<std::size_t>(info_.item)); }

    /// An output that is not set gives nothing on this tick.
    void set(const Output& port, const Value& value) { host().set_output(call_, port.index(), value.handle()); }
    void set(const Output& port, Value&& value) { host().give_output(call_, port.index(), value.detach()); }

    /// The record that the source gave for this clip.
    Value clip() const { return Value::borrow(info_.clip); }

    /// From 0 in each clip.
    std::int64_t tick() const { return info_.tick; }

    /// How many ticks of the window the clip has before and after this one. In a window that reaches forward, a
    /// `future` of 0 marks the clip's last tick.
    int past() const { return info_.past; }
    int future() const { return info_.future; }

    /// In `close`, how the clip ended. In `finish`, whether the run was stopped.
    Ending ending() const { return static_cast<Ending>(info_.ending); }

    /// A seed that depends only on the run's seed, this node, the clip's name and `key`: a tick, a track, or 0.
    std::uint64_t seed(std::uint64_t key) const { return mix_seed(info_.seed, key); }

    /// Tells the user, once for each clip and wording. The engine adds the names of the clip and the node.
    void warn(const std::string& message) { host().report(call_, US_WARNING, message.c_str()); }

    /// As `warn`, for a part of the input that was lost. The clip goes on, and the program's status becomes 1.
    void report_damage(const std::string& message) { host().report(call_, US_DAMAGE, message.c_str()); }

    /// In `close`: whether any node has reported damage to the clip.
    bool damaged() const { return host().damaged(call_) != 0; }

    /// In `setup`: the nodes that an input's values come through, the earliest first. Each is a record of its `type`,
    /// the `params` that are not at their defaults, and the fields that it `adds`.
    Value lineage(const Input& port) const { return Value::adopt(host().make_lineage(call_, port.index())); }

    /// In `setup`: whether anything reads an output. If not, the node may spare itself the work.
    bool is_read(const Output& port) const { return host().is_read(call_, port.index()) != 0; }

    /// Adds to a total in the run's summary.
    void count(const char* name, std::int64_t amount = 1) { host().count(call_, name, amount); }

    /// Records a fact for the report, about the clip, or outside a clip about the run. The files are hashed that are
    /// noted as "output" (a path) or as "model" (a record with a `path`).
    void note(const char* name, const Value& value) { host().note(call_, name, value.handle()); }

    /// A source's guess at how many ticks the clip has, for the progress bar.
    void expect(std::int64_t ticks) { host().expect(call_, ticks); }

    /// Whether the run is stopping. Long work should ask, and return early.
    bool cancelled() const { return host().cancelled(call_) != 0; }

    /// The run's device: US_HOST, or the number of a CUDA device.
    int device() const { return info_.device; }
    bool on_device() const { return info_.device != US_HOST; }
    int streams() const { return info_.streams; }

    /// In `setup`: if the run is on a device, each `open` and `process` is lent a stream.
    void use_stream() { host().use_stream(call_); }

    /// In `setup`: in this run the node waits, so it gets up to this many threads of its own; 0 is one for each stream.
    void block(int threads = 0) { host().block(call_, threads); }

    /// The cudaStream_t that is lent to this call, or null. Queue the work on it, and return without waiting.
    void* stream() const { return info_.stream; }

    /// A tensor on this call's side: on the device, for work on its stream, if it has one; and else on the host.
    us_tensor map(const Value& tensor) const { return tensor.map(stream() ? device() : US_HOST, stream()); }

    /// A tensor on this call's side, for it to fill. It may be dropped while queued work uses it, as scratch space is.
    BlankTensor make_tensor(const us_tensor& layout) {
        void* data = nullptr;
        us_value* made = host().make_blank_tensor(call_, &layout, &data);
        if (!made) throw std::runtime_error(host().failure());
        return {Value::adopt(made), data};
    }

    /// As in `make_tensor(US_F32, {height, width, 3})`.
    BlankTensor make_tensor(int element, std::initializer_list<std::int64_t> shape) {
        us_tensor layout{sizeof layout, element, US_HOST, static_cast<int>(shape.size()), {}, nullptr};
        for (int axis = 0; axis < layout.rank && axis < US_MAX_RANK; ++axis) layout.shape[axis] = shape.begin()[axis];
        return make_tensor(layout);
    }

    /// Shows work that the node had done elsewhere on a row of the run's trace. The times are
    /// std::chrono::steady_clock's.
    template <class TimePoint>
    void trace(const std::string& row, TimePoint start, TimePoint end) {
        static_assert(TimePoint::clock::is_steady && TimePoint::period::den == 1'000'000'000);
        host().trace(call_, row.c_str(), start.time_since_epoch().count(), end.time_since_epoch().count());
    }

private:
    us_call* call_;
    const us_call_info& info_;
};

}  // namespace unshimmer
