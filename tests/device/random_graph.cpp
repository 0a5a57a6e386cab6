#include <gtest/gtest.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <random>
#include <set>

#include "tests/device/checks.hpp"

namespace unshimmer::test {
namespace {

/// Every edge carries a list of this many tensors.
constexpr std::size_t items = 2;

enum Role { on_host, on_device, relay };

struct Rule {
    Role role = on_host;
    Style style = parallel;
    std::size_t a = 0;
    std::optional<std::size_t> b;
    Window window;
    Mix::Word salt = 0;
    int delay_us = 0;
};

/// Memory that a node changes in place and frees itself, of which the engine knows nothing.
class OwnMemory {
public:
    explicit OwnMemory(const Rig& rig) : rig_(rig) {}

    Mix::Word* get(const void* owner, bool on_the_device) {
        const std::scoped_lock lock(mutex_);
        device::Allocation& kept = kept_[owner];
        if (!kept && on_the_device) kept = rig_.device->allocate(device::Space::device, Mix::words * sizeof(Mix::Word));
        if (!kept) kept = {new Mix::Word[Mix::words], [](void* words) { delete[] static_cast<Mix::Word*>(words); }};
        return static_cast<Mix::Word*>(kept.get());
    }

    void free(const void* owner) {
        const std::scoped_lock lock(mutex_);
        kept_.erase(owner);
    }

private:
    const Rig& rig_;
    std::mutex mutex_;
    std::map<const void*, device::Allocation> kept_;
};

/// An ordered node keeps a running total for each clip, and a replica works through scratch space of its own.
Script script_for(const Rule& rule, const Rig& rig) {
    if (rule.role == relay) {
        return {[rule](Call& call, const Input& a, const Input& /*b*/) {
            return rule.style == mapped ? call.item(a) : call.get(a);
        }};
    }
    const auto own = std::make_shared<OwnMemory>(rig);
    const auto total_of = [own](Call& call) { return own->get(call.clip().handle(), call.stream() != nullptr); };
    const auto mix_item = [=, &rig](Call& call, const Input& a, const Input& b, std::size_t item) {
        const Value first = call.get(a).at(item);
        const Value second = call.get(rule.b ? b : a, call.future() - call.past()).at(item);
        Mix work{
            .total = rule.style >= per_clip ? total_of(call) : nullptr, .salt = rule.salt, .delay_us = rule.delay_us};
        if (rule.style == replicated) {
            Mix::Word* const scratch = own->get(&a, call.stream() != nullptr);
            rig.apply(call, {.a = static_cast<const Mix::Word*>(call.map(first).data), .out = scratch});
            work.total = scratch;
        }
        if (rule.b) call.map(call.get(b).at(item));  // so that every tick of it is read, whatever the window
        return rig.mix(call, first, second, work);
    };
    return {.process = [=](Call& call, const Input& a, const Input& b) -> Value {
                if (rule.style == mapped)
                    return mix_item(call, a, b, call.item(a).handle() == call.get(a).at(0).handle() ? 0 : 1);
                return Value::list({mix_item(call, a, b, 0), mix_item(call, a, b, 1)});
            },
            .window = rule.window,
            .open = [=, &rig](Call& call) { rig.apply(call, {.out = total_of(call), .delay_us = rule.delay_us}); },
            .close = [own](Call& call) { own->free(call.clip().handle()); },
            .setup =
                [rule](Call& call) {
                    if (rule.role == on_device) call.use_stream();
                }};
}

struct Plan {
    std::vector<int> lengths;
    std::vector<Rule> rules{Rule()};  ///< the source's is first
    std::set<std::size_t> read;       ///< the nodes whose results are compared

    explicit Plan(std::mt19937_64& random) {
        const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
        lengths.resize(1 + below(3));
        for (int& length : lengths) length = below(10);
        for (int count = 2 + below(7); count > 0; --count) {
            constexpr std::array roles{on_device, on_device, on_device, on_host, relay};
            Rule rule{roles.at(below(roles.size())), static_cast<Style>(below(styles)),
                      static_cast<std::size_t>(below(rules.size()))};
            if (below(2) == 0) rule.b = below(rules.size());
            if (below(3) == 0) rule.window = {below(3), below(3)};
            rule.salt = random();
            rule.delay_us = below(3) == 0 ? below(300) : 0;
            if (count == 1 || below(3) == 0) read.insert(rules.size());
            rules.push_back(rule);
        }
    }

    /// What each reader saw.
    std::map<std::size_t, std::vector<Words>> run(const Rig& rig, const graph::RunOptions& options) const {
        ScriptedGraph graph(lengths, [&](Call& call) {
            const Value first = rig.noise()(call);
            return Value::list({first, rig.mix(call, first)});
        });
        for (const Rule& rule : std::span(rules).subspan(1))
            graph.add(rule.style, script_for(rule, rig), rule.a, rule.b);
        std::map<std::size_t, std::vector<Words>> seen;
        for (const std::size_t node : read) graph.add(serial, reader(seen[node]), node);
        EXPECT_EQ(messages_of(graph.run(options)), "");
        return seen;
    }

    /// How many tensors are made on one side and read on the other, `side`.
    int moves_to(Role side) const {
        std::set<std::size_t> makers;
        const auto reads = [&](std::size_t node) {
            while (rules[node].role == relay) node = rules[node].a;
            if (rules[node].role != side) makers.insert(node);
        };
        for (const Rule& rule : rules) {
            if (rule.role != side) continue;
            reads(rule.a);
            reads(rule.b.value_or(rule.a));
        }
        if (side == on_host) std::ranges::for_each(read, reads);
        return static_cast<int>(makers.size() * items) * std::reduce(lengths.begin(), lengths.end());
    }
};

}  // namespace

void check_random_graph(const Rig& rig, std::uint64_t seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937_64 random(seed);
    const Plan plan(random);
    const int threads = 1 + static_cast<int>(random() % 3);
    graph::RunOptions options = rig.options(threads, 1 + static_cast<int>(random() % 4));
    if (random() % 4 == 0) options.budget = 1;

    EXPECT_TRUE(plan.run(rig, options) == plan.run(rig, {.threads = 1})) << "the results differ from the host's";
    EXPECT_EQ(rig.device->uploads, plan.moves_to(on_device));
    EXPECT_EQ(rig.device->downloads, plan.moves_to(on_host));
    EXPECT_EQ(rig.device->unfreed, 0);
}

}  // namespace unshimmer::test
