#include "plugins/harness.hpp"

#include <algorithm>

#include "plugins/node.hpp"
#include "plugins/params.hpp"
#include "plugins/registry.hpp"

namespace unshimmer::plugins {
namespace {

NodeType load_type(const std::filesystem::path& plugin, const std::string& name) {
    Registry registry;
    registry.load(plugin);
    const NodeType* type = registry.find(name);
    if (!type) throw std::invalid_argument(plugin.string() + " has no node `" + name + "`");
    return *type;
}

/// A record's values in the order in which `specs` names them.
template <class Spec>
std::vector<Value> in_order(const std::vector<Spec>& specs, const Value& record) {
    for (const Field& field : record.fields()) {
        if (std::ranges::count(specs, field.key, &Spec::name) == 0) {
            throw std::invalid_argument("the node declares no `" + field.key + "`");
        }
    }
    std::vector<Value> values(specs.size());
    std::ranges::transform(specs, values.begin(), [&](const Spec& spec) { return record[spec.name]; });
    return values;
}

std::vector<Value> checked_params(const NodeType& type, const Value& given) {
    std::vector<Value> values = in_order(type.params, given);
    std::ranges::transform(type.params, values, values.begin(), checked_param);
    return values;
}

}  // namespace

class Harness::Bench : public Listener {
public:
    Bench(NodeType loaded, const Value& given, std::uint64_t run_seed)
        : type(std::move(loaded)), params(checked_params(type, given)), seed(run_seed), node(type, params, call({})) {}

    us_call call(const Value& clip) { return {*this, clip, seed}; }

    /// Opens a clip, and closes it whatever `body` does with its state.
    void within(const Value& clip, Ending ending, const auto& body) {
        void* state = node.open(call(clip));
        us_call closing = call(clip);
        try {
            body(state);
        } catch (const std::exception&) {
            closing.info.ending = US_CLIP_FAILED;
            node.close(state, closing);
            throw;
        }
        closing.info.ending = static_cast<int32_t>(ending);
        node.close(state, closing);
    }

    /// A tick's outputs, or nothing at the end of a source's clip. `now` is its own inputs.
    Value run_tick(void* state, us_call tick, std::span<const Value> now = {}) const {
        if (is_skipped(type, now)) return Value::record();

        std::vector<Value> outputs(type.outputs.size());
        if (type.mapped_input) {
            const std::size_t items = now[*type.mapped_input].items().size();
            std::vector<Value> item_outputs(items * outputs.size());
            for (std::size_t item = 0; item < items; ++item) {
                tick.info.item = static_cast<std::int64_t>(item);
                tick.outputs = std::span(item_outputs).subspan(item * outputs.size(), outputs.size());
                node.process(state, tick);
            }
            gather(item_outputs, outputs);
        } else {
            tick.outputs = outputs;
            if (!node.process(state, tick)) return {};
        }
        Value record = Value::record();
        for (std::size_t port = 0; port < outputs.size(); ++port)
            record = record.with(type.outputs[port].name, outputs[port]);
        return record;
    }

    void report(Severity severity, const std::string& message) override {
        (severity == Severity::damage ? damage : warnings).push_back(message);
    }
    void count(const std::string& name, std::int64_t amount) override { counts[name] += amount; }
    void note(const std::string& name, const Value& value) override { notes = notes.with(name, value); }
    void expect(std::int64_t /*ticks*/) override {}
    bool cancelled() const override { return false; }
    bool damaged() const override { return !damage.empty(); }
    void trace(const std::string& /*row*/, Clock::time_point /*start*/, Clock::time_point /*end*/) override {}

    std::vector<std::string> warnings, damage;
    std::map<std::string, std::int64_t> counts;
    Value notes;
    const NodeType type;
    const std::vector<Value> params;
    const std::uint64_t seed;
    const Node node;
};

Harness::Harness(const std::filesystem::path& plugin, const std::string& node, std::initializer_list<Field> params,
                 std::uint64_t seed)
    : Harness(plugin, node, std::span(params.begin(), params.end()), seed) {}

Harness::Harness(const std::filesystem::path& plugin, const std::string& node, std::span<const Field> params,
                 std::uint64_t seed)
    : bench_(std::make_unique<Bench>(load_type(plugin, node), Value::record(params), seed)) {}

Harness::~Harness() = default;

Value Harness::process(std::initializer_list<Field> inputs) { return run_clip({Value::record(inputs)}).front(); }

std::vector<Value> Harness::run_clip(const std::vector<Value>& ticks, const Value& clip, Ending ending) {
    std::vector<Value> inputs;
    for (const Value& tick : ticks) std::ranges::move(in_order(bench_->type.inputs, tick), std::back_inserter(inputs));

    std::vector<Value> outputs;
    bench_->within(clip, ending, [&](void* state) {
        const std::size_t ports = bench_->type.inputs.size();
        const int length = static_cast<int>(ticks.size());
        for (int tick = 0; tick < length; ++tick) {
            us_call call = bench_->call(clip);
            call.info.tick = tick;
            const Window reach{std::min(bench_->node.window().past, tick),
                               std::min(bench_->node.window().future, length - 1 - tick)};
            call.set_inputs(std::span(inputs).subspan((tick - reach.past) * ports), ports, reach);
            outputs.push_back(bench_->run_tick(state, call, std::span(inputs).subspan(tick * ports, ports)));
        }
    });
    return outputs;
}

std::vector<Value> Harness::clips() { return bench_->node.clips(bench_->call({})); }

std::vector<Value> Harness::read_clip(const Value& clip) {
    std::vector<Value> outputs;
    bench_->within(clip, Ending::complete, [&](void* state) {
        for (us_call call = bench_->call(clip);; ++call.info.tick) {
            Value tick = bench_->run_tick(state, call);
            if (tick.is_nothing()) break;
            outputs.push_back(std::move(tick));
        }
    });
    return outputs;
}

std::vector<bool> Harness::plan(const std::vector<Value>& clips) {
    const Value list = clips;
    return bench_->node.plan(bench_->call(list));
}

Value Harness::finish() { return bench_->node.finish(bench_->call({})); }
const std::vector<std::string>& Harness::warnings() const { return bench_->warnings; }
const std::vector<std::string>& Harness::damage() const { return bench_->damage; }
std::int64_t Harness::count(const std::string& name) const { return bench_->counts[name]; }
Value Harness::note(const std::string& name) const { return bench_->notes[name]; }

}  // namespace unshimmer::plugins
