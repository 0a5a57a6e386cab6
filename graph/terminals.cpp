#include "graph/terminals.hpp"

namespace unshimmer::graph {
namespace {

constexpr auto terminals_type = "unshimmer.terminals";
constexpr auto sink_name = "(on_result)";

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

    std::vector<Value> clips(Call& /*call*/) const {
        std::vector<Value> records;
        for (const Terminals::Clip& clip : terminals()->clips)
            records.push_back(clip.record.with("index", records.size()));
        return records;
    }

    std::size_t open(Call& call) const { return call.clip().get<std::size_t>("index"); }

    bool next(std::size_t& clip, Call& call) const {
        const Frame given = terminals()->clips[clip].next();
        if (given.is_nothing()) return false;
        check_frame(given);
        call.set(frame, given);
        return true;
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

Value pointer_to(Terminals& terminals) {
    return Value::opaque(terminals_type, std::make_shared<Terminals*>(&terminals));
}

/// Registers the source, and a sink with these inputs.
void declare(const std::vector<std::string>& inputs, plugins::Registry& registry) {
    std::vector<us_port> ports;
    std::vector<const us_port*> port_list(inputs.size() + 1);
    ports.reserve(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        port_list[i] = &ports.emplace_back(us_port{sizeof(us_port), /*optional=*/1, inputs[i].c_str(), "any"});
    }
    us_node sink = *detail::Adapter<Sink>::describe();
    sink.inputs = port_list.data();
    const std::array<const us_node*, 3> nodes{detail::Adapter<Source>::describe(), inputs.empty() ? nullptr : &sink};
    // The registry copies what it needs of these declarations.
    registry.add({sizeof(us_plugin), US_ABI_VERSION, "engine", nodes.data()}, "");
}

const plugins::NodeType* stand_in(const char* type, Terminals& terminals) {
    if (terminals.stand_ins.types().empty()) declare(terminals.outputs, terminals.stand_ins);
    return terminals.stand_ins.find(type);
}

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

void check_frame(const Frame& frame) {
    if (frame["image"].kind() != Kind::tensor || frame["time"].kind() != Kind::number) {
        throw std::runtime_error("a frame must be a record with an `image` that is not empty, and a `time`");
    }
}

void Terminals::attach(GraphFile& file, plugins::Registry& registry, Faults& faults) {
    if (file.inputs != std::vector<std::string>{"frame"}) {
        faults.add(file.place / "inputs", R"(a graph that a program feeds needs "inputs": ["frame"], and no source)");
        faults.throw_if_any();
    }
    const Field owner{"owner", pointer_to(*this)};
    file.inputs.clear();
    file.nodes.push_back({.name = "frame", .type = Source::name, .params = {owner}, .place = file.place});
    outputs = names_of(file.outputs);
    if (receive && !outputs.empty())
        file.nodes.push_back({sink_name, Sink::name, {owner}, std::exchange(file.outputs, {}), {}, file.place});
    declare(outputs, registry);
}

void Terminals::replace_source(Graph& graph) {
    GraphNode& source = graph.nodes.front();
    const std::vector<plugins::PortSpec>& ports = source.type->outputs;
    for (std::size_t port = 0; port < ports.size(); ++port) {
        if (source.unread.contains(port) || (port == 0 && ports[port].type == "frame")) continue;
        throw SetupError("supplied frames cannot stand for `" + source.name + "." + ports[port].name +
                         "`; give this graph a path");
    }
    source = {source.name, stand_in(Source::name, *this), {pointer_to(*this)}};
}

void Terminals::replace_sink(GraphNode& sink) {
    sink = {sink_name, stand_in(Sink::name, *this), {pointer_to(*this)}, {sink.inputs.at(0)}};
}

}  // namespace unshimmer::graph
