#pragma once

// Nodes that do whatever a test's functions say, in graphs that a test builds without a file.

#include "tests/graph/support.hpp"

namespace unshimmer::test {

using Step = std::function<void(Call&)>;

struct Script {
    std::function<Value(Call&, const Input& a, const Input& b)> process;
    Window window;
    Step open, close;
    std::function<std::vector<bool>(const std::vector<Value>&)> plan;
    std::function<Value(Call&)> finish;
    Step setup;
};

inline constexpr auto script_type = "test.script";

struct Scripted {
    Param<Value> given{"script", required, "what to do"};
    Output out{"out", "any"};

    const Script& script() const { return *given->as_opaque<Script>(script_type); }
    void setup(Call& call) const {
        if (script().setup) script().setup(call);
    }
    Window window() const { return script().window; }
    std::vector<bool> plan(const std::vector<Value>& clips, Call& /*call*/) const {
        return script().plan ? script().plan(clips) : std::vector<bool>();
    }
    Value finish(Call& call) const { return script().finish ? script().finish(call) : Value(); }
};

struct ScriptedWithState : Scripted {
    int open(Call& call) const {
        if (script().open) script().open(call);
        return 0;
    }
    void close(int& /*state*/, Call& call) const {
        if (script().close) script().close(call);
    }
};

/// Gives clips called "0", "1" and so on. Its script makes each tick's value, from no inputs.
struct Source : ScriptedWithState {
    static constexpr auto name = "source";
    Param<Value> lengths{"lengths", required, "of each clip"};
    Param<Value> made{"make", required, "gives a tick's value"};

    using Make = std::function<Value(Call&)>;

    std::vector<Value> clips(Call& /*call*/) const {
        std::vector<Value> all;
        for (const Value& length : lengths->items()) {
            all.push_back(
                Value::record({{"name", std::to_string(all.size())}, {"index", all.size()}, {"length", length}}));
        }
        return all;
    }
    bool next(int& /*state*/, Call& call) const {
        if (call.tick() == call.clip().get<std::int64_t>("length")) return false;
        call.set(out, (*made->as_opaque<Make>(script_type))(call));
        return true;
    }
};

enum Style { parallel, replicated, mapped, blocking, per_clip, serial, serial_blocking, styles };

inline constexpr std::array style_names{"parallel", "replicated", "mapped",         "blocking",
                                        "per-clip", "serial",     "serial-blocking"};

template <Style Is>
struct Worker : std::conditional_t<Is >= per_clip, ScriptedWithState, Scripted> {
    static constexpr auto name = style_names[Is];
    static constexpr bool blocking = Is == Style::blocking || Is == serial_blocking;
    static constexpr Concurrency concurrency = Is == replicated ? Concurrency::replicated
                                               : Is == per_clip ? Concurrency::per_clip
                                               : Is >= serial   ? Concurrency::serial
                                                                : Concurrency::parallel;
    Input a{"a", "any", {}, Is == mapped ? Input::mapped : Input::plain};
    Input b{"b", "any", {}, Input::optional};
    mutable int calls = 0;  ///< unguarded, so that a sanitizer sees if calls that must not overlap do

    void process(int& state, Call& call) const {
        ++state;
        process(call);
    }
    void process(Call& call) const {
        if constexpr (Is == replicated || Is >= serial) ++calls;
        call.set(this->out, this->script().process(call, a, b));
    }
};

class ScriptedGraph {
public:
    explicit ScriptedGraph(
        const std::vector<int>& lengths, Source::Make make = [](Call& call) { return call.tick(); }) {
        graph_.nodes.push_back(
            {"source", registry_.find("source"), {wrap(Script()), lengths, wrap(std::move(make))}, {}});
    }

    /// Returns its number, for later nodes to read. The source is 0.
    std::size_t add(Style style, Script script, std::size_t a = 0, std::optional<std::size_t> b = {}) {
        const std::size_t number = graph_.nodes.size();
        graph_.nodes.push_back({"n" + std::to_string(number),
                                registry_.find(style_names[style]),
                                {wrap(std::move(script))},
                                {graph::Edge{a, 0}, b ? std::optional(graph::Edge{*b, 0}) : std::nullopt}});
        return number;
    }

    /// A node of a plugin, with one input.
    std::size_t add(const plugins::NodeType& type, std::vector<Value> params, std::size_t input) {
        graph_.nodes.push_back({type.name, &type, std::move(params), {graph::Edge{input, 0}}});
        return graph_.nodes.size() - 1;
    }

    graph::RunResult run(const graph::RunOptions& options = {.threads = 4}) const {
        return graph::run(graph_, options);
    }

private:
    template <class T>
    static Value wrap(T object) {
        return Value::opaque(script_type, std::make_shared<T>(std::move(object)));
    }

    plugins::Registry registry_ =
        registry_of<Source, Worker<parallel>, Worker<replicated>, Worker<mapped>, Worker<blocking>, Worker<per_clip>,
                    Worker<serial>, Worker<serial_blocking>>();
    graph::Graph graph_;
};

}  // namespace unshimmer::test
