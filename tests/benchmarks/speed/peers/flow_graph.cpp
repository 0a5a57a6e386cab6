// usage: flow_graph_peer tasks|lightweight FRAMES
// Sends frames through a oneTBB flow graph of the shape of idle.json. As in our engine, few are in flight at once.

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <deque>
#include <memory>
#include <string>
#include <vector>

namespace {

using namespace tbb::flow;

struct Tick {
    std::size_t index = 0;
    std::shared_ptr<const std::vector<int>> value;
};

constexpr auto index_of = [](const Tick& tick) { return tick.index; };

/// Each function adds a kind of node after `from`, and gives its output.
template <class Policy>
class Builder {
public:
    using Out = sender<Tick>&;

    explicit Builder(std::size_t frames) : frames_(frames) {}

    /// Never lightweight, or the source's own task would run the whole graph, on one thread.
    Out find(Out from) {
        const auto two = std::make_shared<const std::vector<int>>(2);
        return add<function_node<Tick, Tick>>(from, unlimited,
                                              [two](const Tick& tick) { return Tick{tick.index, two}; });
    }

    Out join(Out frames, Out faces) {
        using Pair = std::tuple<Tick, Tick>;
        auto& both = make<join_node<Pair, key_matching<std::size_t>>>(index_of, index_of);
        make_edge(frames, input_port<0>(both));
        make_edge(faces, input_port<1>(both));
        return add<function_node<Pair, Tick, Policy>>(both, unlimited,
                                                      [](const Pair& pair) noexcept { return std::get<1>(pair); });
    }

    /// In order, each tick once those that it looks ahead to have come.
    Out window(Out from, std::size_t future) {
        const auto slide = [this, future, held = std::deque<Tick>()](const Tick& tick, auto& ports) mutable noexcept {
            held.push_back(tick);
            for (; held.size() > (tick.index + 1 == frames_ ? 0 : future); held.pop_front())
                std::get<0>(ports).try_put(held.front());
        };
        return output_port<0>(add<multifunction_node<Tick, std::tuple<Tick>, Policy>>(
            add<sequencer_node<Tick>>(from, index_of), serial, slide));
    }

    Out map(Out from) {
        return add<function_node<Tick, Tick, Policy>>(from, unlimited, [](const Tick& tick) noexcept {
            auto items = std::make_shared<std::vector<int>>(tick.value->size());
            tbb::parallel_for(std::size_t{0}, items->size(), [&](std::size_t i) { (*items)[i] = (*tick.value)[i]; });
            return Tick{tick.index, items};
        });
    }

    /// How many frames reach the end.
    std::size_t run() {
        constexpr int lookahead = 3 + 8 + 4;
        std::size_t sent = 0, received = 0;
        auto& source = make<input_node<Tick>>([&](tbb::flow_control& control) {
            if (sent == frames_) control.stop();
            return Tick{sent++, std::make_shared<const std::vector<int>>(3)};
        });
        auto& video = add<limiter_node<Tick>>(source, tbb::info::default_concurrency() + 2 + lookahead);
        Out followed = window(join(video, find(video)), 3);
        Out chosen = window(join(video, window(join(video, followed), 8)), 0);
        Out pasted = join(video, map(window(map(join(video, chosen)), 4)));
        auto& out = add<function_node<Tick, continue_msg, Policy>>(add<sequencer_node<Tick>>(pasted, index_of), serial,
                                                                   [&](const Tick&) noexcept {
                                                                       ++received;
                                                                       return continue_msg();
                                                                   });
        make_edge(out, video.decrementer());
        source.activate();
        flow_.wait_for_all();
        return received;
    }

private:
    template <class Node>
    Node& make(const auto&... arguments) {
        auto node = std::make_shared<Node>(flow_, arguments...);
        nodes_.push_back(node);
        return *node;
    }

    template <class Node>
    Node& add(auto& from, const auto&... arguments) {
        Node& node = make<Node>(arguments...);
        make_edge(from, node);
        return node;
    }

    std::size_t frames_;
    graph flow_;
    std::vector<std::shared_ptr<void>> nodes_;
};

}  // namespace

int main(int count, char** words) {
    const std::vector<std::string> arguments(words + 1, words + count);
    const std::size_t frames = std::stoul(arguments.at(1));
    const std::size_t received =
        arguments.at(0) == "lightweight" ? Builder<lightweight>(frames).run() : Builder<queueing>(frames).run();
    return received == frames ? 0 : 1;
}
