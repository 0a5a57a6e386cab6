#include "graph/terminals.hpp"

namespace unshimmer::graph {
namespace {

constexpr auto terminals_type = "unshimmer.terminals";

struct Terminal {
    static constexpr bool blocking = true;
    Param<Value> owner{"owner", required, "the caller's terminals"};

    /// Null while the node is only being described.
    Terminals* terminals() const {
        const auto pointer = owner->as_opaque<Terminals*>(terminals_type);
        return pointer ? *pointer : nullptr;
    }
};

struct Source : Terminal {
    static constexpr auto name = "engine-input";
    Output frame{"frame", "frame", adds("image", "time")};

    std::vector<Value> clips(Call& /*call*/) const { return {terminals()->clip}; }
    std::reference_wrapper<Handover> open(Call& /*call*/) const { return terminals()->frames; }

    bool next(Handover& frames, Call& call) const {
        const Value taken = frames.take();
        call.set(frame, taken);
        return !taken.is_nothing();
    }
};

/// It has an input for each of the graph's outputs.
struct Sink : Terminal {
    static constexpr auto name = "engine-output";
    static constexpr auto concurrency = Concurrency::serial;
    std::vector<Input> inputs;

    Sink() {
        if (!terminals()) return;
        for (const std::string& output : terminals()->outputs) inputs.emplace_back(output.c_str(), "any");
    }

    void process(Call& call) const {
        const Terminals& caller = *terminals();
        std::vector<Field> fields;
        fields.reserve(inputs.size());
        for (const Input& input : inputs) fields.push_back({caller.outputs[input.index()], call.get(input)});
        caller.receive(call.tick(), Value::record(fields));
    }
};

}  // namespace

bool Handover::put(const Value& frame) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || waiting_.is_nothing(); });
    if (closed_) return false;
    waiting_ = frame;
    changed_.notify_all();
    return true;
}

Value Handover::take() {
    std::unique_lock lock(mutex_);
    if (!std::exchange(asked_, true)) changed_.notify_all();
    changed_.wait(lock, [this] { return closed_ || !waiting_.is_nothing(); });
    changed_.notify_all();
    return std::exchange(waiting_, {});
}

bool Handover::wait_for_taker() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || asked_; });
    return asked_;
}

void Handover::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
}

void Terminals::attach(GraphFile& file, plugins::Registry& registry, Faults& faults) {
    if (file.inputs != std::vector<std::string>{"frame"}) {
        faults.add(file.place / "inputs", R"(a graph that a program feeds needs "inputs": ["frame"], and no source)");
        faults.throw_if_any();
    }
    const Field owner{"owner", Value::opaque(terminals_type, std::make_shared<Terminals*>(this))};
    file.inputs.clear();
    file.nodes.push_back({.name = "frame", .type = Source::name, .params = {owner}, .place = file.place});
    std::vector<const us_node*> nodes{detail::Adapter<Source>::describe()};

    outputs = names_of(file.outputs);
    std::vector<us_port> ports;
    std::vector<const us_port*> port_list(outputs.size() + 1);
    ports.reserve(outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        port_list[i] = &ports.emplace_back(us_port{sizeof(us_port), /*optional=*/1, outputs[i].c_str(), "any"});
    }
    us_node sink = *detail::Adapter<Sink>::describe();
    sink.inputs = port_list.data();
    if (receive && !outputs.empty()) {
        file.nodes.push_back({"(on_result)", Sink::name, {owner}, std::exchange(file.outputs, {}), {}, file.place});
        nodes.push_back(&sink);
    }
    nodes.push_back(nullptr);
    // The registry copies what it needs of these declarations.
    registry.add({sizeof(us_plugin), US_ABI_VERSION, "engine", nodes.data()}, "");
}

}  // namespace unshimmer::graph
