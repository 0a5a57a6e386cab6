// Random graphs, checked against a model that takes one node, clip and tick at a time.

#include <gtest/gtest.h>

#include <algorithm>
#include <mutex>
#include <numeric>
#include <random>
#include <thread>

#include "tests/graph/scripted.hpp"

namespace unshimmer::test {
namespace {

/// Every value is a list of numbers, or nothing.
using Numbers = std::optional<std::vector<std::uint32_t>>;
using Stream = std::vector<Numbers>;

struct Rule {
    Style style = parallel;
    std::size_t a = 0;
    std::optional<std::size_t> b;
    Window window;
    std::uint64_t salt = 0;
    bool drops = false, dawdles = false, fails = false;

    /// One call's result. `input(port, offset)` reads its window, and `item` is what a mapped call is for.
    std::optional<std::uint32_t> apply(Window reach, const auto& input, std::uint32_t item) const {
        std::uint64_t hash = mix_seed(mix_seed(mix_seed(salt, item), reach.past), reach.future);
        for (int offset = -reach.past; offset <= reach.future; ++offset) {
            for (const int port : {0, 1}) {
                const Numbers numbers = input(port, offset);
                hash = mix_seed(hash, numbers.has_value());
                for (const std::uint32_t number : numbers.value_or(Numbers::value_type()))
                    hash = mix_seed(hash, number);
            }
        }
        if (fails && hash % 61 == 0) throw std::runtime_error("planned");
        if (drops && hash % 5 == 0) return {};
        return static_cast<std::uint32_t>(hash >> 32U);
    }
};

Numbers list_from(std::optional<std::uint32_t> number) {
    return number ? Numbers(std::vector<std::uint32_t>(*number % 3 + 1, *number)) : Numbers();
}

Numbers source_value(std::size_t clip, std::int64_t tick) {
    const auto hash = static_cast<std::uint32_t>(mix_seed(clip, tick));
    std::vector<std::uint32_t> numbers(hash % 4);
    std::iota(numbers.begin(), numbers.end(), hash);
    return numbers;
}

Numbers model_tick(const Rule& rule, const std::vector<Stream>& streams, int tick) {
    const Numbers& now = streams[rule.a][tick];
    if (!now) return {};
    const int length = static_cast<int>(streams[0].size());
    const Window reach{std::min(rule.window.past, tick), std::min(rule.window.future, length - 1 - tick)};
    const auto input = [&](int port, int offset) {
        return port == 0 ? streams[rule.a][tick + offset] : rule.b ? streams[*rule.b][tick + offset] : Numbers();
    };
    if (rule.style != mapped) return list_from(rule.apply(reach, input, 0));
    std::vector<std::uint32_t> kept;
    for (const std::uint32_t item : *now) {
        if (const auto number = rule.apply(reach, input, item)) kept.push_back(*number);
    }
    return kept;
}

/// Each node's output on each tick, or nothing if the clip fails.
std::optional<std::vector<Stream>> model(const std::vector<Rule>& rules, std::size_t clip, int length) try {
    std::vector<Stream> streams(1);
    for (int tick = 0; tick < length; ++tick) streams[0].push_back(source_value(clip, tick));
    for (const Rule& rule : rules) {
        Stream stream;
        for (int tick = 0; tick < length; ++tick) stream.push_back(model_tick(rule, streams, tick));
        streams.push_back(stream);
    }
    return streams;
} catch (const std::runtime_error&) {
    return {};
}

Script script_for(const Rule& rule) {
    const auto process = [rule](Call& call, const Input& a, const Input& b) -> Value {
        if (rule.dawdles && call.seed(call.tick()) % 8 == 0)
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        const auto input = [&](int port, int offset) { return call.get(port == 0 ? a : b, offset).as<Numbers>(); };
        const Window reach{call.past(), call.future()};
        if (rule.style == mapped) return rule.apply(reach, input, call.item(a).as<std::uint32_t>());
        return list_from(rule.apply(reach, input, 0));
    };
    return {process, rule.window};
}

/// What an ordered node that reads one edge was given.
struct Tap {
    std::mutex mutex;
    std::map<std::size_t, Stream> seen;
    std::map<std::size_t, Ending> endings;
    std::vector<std::size_t> clip_order;

    Script script() {
        return {.process =
                    [this](Call& call, const Input& /*source*/, const Input& edge) {
                        const std::scoped_lock lock(mutex);
                        clip_order.push_back(call.clip().get<std::size_t>("index"));
                        seen[clip_order.back()].push_back(call.get(edge).as<Numbers>());
                        return Value();
                    },
                .close =
                    [this](Call& call) {
                        const std::scoped_lock lock(mutex);
                        clip_order.push_back(call.clip().get<std::size_t>("index"));
                        EXPECT_TRUE(endings.emplace(clip_order.back(), call.ending()).second);
                    }};
    }
};

class RandomGraph : public testing::TestWithParam<int> {
protected:
    int below(std::size_t limit) { return static_cast<int>(random_() % limit); }

    Rule random_rule(std::size_t earlier, std::size_t style_count) {
        Rule rule{static_cast<Style>(below(style_count)), static_cast<std::size_t>(below(earlier))};
        if (below(2) == 0) rule.a = earlier - 1;
        if (below(2) == 0) rule.b = below(earlier);
        if (below(2) == 0) rule.window = {below(4), below(4)};
        rule.salt = random_();
        rule.drops = below(3) == 0;
        rule.dawdles = below(3) == 0;
        rule.fails = below(5) == 0;
        return rule;
    }

    void check_one() {
        std::vector<int> lengths(1 + below(5));
        for (int& length : lengths) length = below(3) == 0 ? below(3) : below(20);
        ScriptedGraph graph(
            lengths, [](Call& call) { return source_value(call.clip().get<std::size_t>("index"), call.tick()); });

        // One serial node changes how clips overlap, so half of the graphs have none.
        const bool with_serial = below(2) == 0;
        std::vector<Rule> rules;
        for (int count = 1 + below(8); count > 0; --count) {
            const Rule& rule = rules.emplace_back(random_rule(rules.size() + 1, with_serial ? styles : serial));
            graph.add(rule.style, script_for(rule), rule.a, rule.b);
        }
        // A tap is one more reader, so half of the graphs have one on their last node alone.
        std::map<std::size_t, Tap> taps;
        for (std::size_t node = below(2) == 0 ? 0 : rules.size(); node <= rules.size(); ++node)
            graph.add(with_serial ? serial : per_clip, taps[node].script(), 0, node);

        const graph::RunResult result = graph.run({.threads = 1 + below(4), .budget = below(2) == 0 ? 1 : below(8)});

        for (std::size_t clip = 0; clip < lengths.size(); ++clip) {
            const auto expected = model(rules, clip, lengths[clip]);
            const Ending ending = expected ? Ending::complete : Ending::failed;
            ASSERT_EQ(result.clips[clip].ending, ending);
            ASSERT_EQ(result.clips[clip].diagnostics.size(), expected ? 0U : 1U);
            for (auto& [node, tap] : taps) {
                ASSERT_EQ(tap.endings.at(clip), ending);
                if (expected) {
                    ASSERT_EQ(tap.seen[clip], (*expected)[node]) << "node " << node << ", clip " << clip;
                }
                ASSERT_TRUE(!with_serial || std::ranges::is_sorted(tap.clip_order));
            }
        }
    }

private:
    std::mt19937_64 random_{static_cast<std::uint64_t>(GetParam())};
};

TEST_P(RandomGraph, NeverDeadlocksLosesOrReorders) {
    for (int round = 0; round < 150; ++round) ASSERT_NO_FATAL_FAILURE(check_one()) << "round " << round;
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomGraph, testing::Range(0, 5));

}  // namespace
}  // namespace unshimmer::test
