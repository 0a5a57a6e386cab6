// Who keeps a value alive, as nodes set their outputs and keep their inputs.

#include <gmock/gmock.h>

#include "tests/graph/scripted.hpp"

namespace unshimmer::test {
namespace {

/// Sets its outputs as `steps` spell out: "i" is the input, "n" a new value and "-" nothing, each followed by a port.
struct Setter {
    static constexpr auto name = "setter";
    Param<std::string> steps{"steps", required, "what to set"};
    Input in{"in", "any"};
    std::array<Output, 2> outputs{Output{"0", "any"}, Output{"1", "any"}};

    void process(Call& call) const {
        const Value& given = call.get(in);
        for (std::size_t i = 0; i < steps->size(); i += 2) {
            const Output& port = outputs.at(steps->at(i + 1) - '0');
            if (steps->at(i) == 'i') call.set(port, given);
            if (steps->at(i) == 'n') call.set(port, Value::record({{"label", "new"}}));
            if (steps->at(i) == '-') call.set(port, Value());
            if (!given.has("label")) throw std::runtime_error("the input is gone");
        }
    }
};

TEST(Ownership, AnOutputIsWhatWasLastSetAndEveryValueIsFreed) {
    const plugins::Registry registry = registry_of<Setter>();
    const std::map<std::string, std::string> labels{{"i0", "old"},   {"i0i0", "old"}, {"i1i0", "old"}, {"n0i0", "old"},
                                                    {"i0n1", "old"}, {"i0n0", "new"}, {"i0-0", ""},    {"i1", ""}};
    for (const auto& [steps, expected] : labels) {
        const auto watched = std::make_shared<int>();
        ScriptedGraph graph({1}, [&](Call&) {
            return Value::record({{"label", "old"}, {"watched", Value::opaque("test.int", watched)}});
        });
        std::string label;
        const auto look = [&](Call& call, const Input& a, const Input&) {
            return label = call.get(a).get<std::string>("label");
        };
        graph.add(parallel, {look}, graph.add(*registry.find("setter"), {steps}, 0));
        EXPECT_TRUE(graph.run().is_clean()) << steps;
        EXPECT_EQ(label, expected) << steps;
        EXPECT_EQ(watched.use_count(), 1) << steps;
    }
}

TEST(Ownership, ACopyOfAnInputOutlivesTheCall) {
    ScriptedGraph graph({1}, [](Call&) { return Value("kept"); });
    Value kept;
    graph.add(parallel, {[&](Call& call, const Input& a, const Input&) { return kept = call.get(a); }});
    graph.run();
    EXPECT_EQ(kept.as<std::string>(), "kept");
}

}  // namespace
}  // namespace unshimmer::test
