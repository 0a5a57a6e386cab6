#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <unshimmer/engine.hpp>

#include "graph/embedded.hpp"
#include "graph/terminals.hpp"

namespace unshimmer {
namespace {

void keep_outputs(const std::vector<std::string>& wanted, graph::GraphFile& file, graph::Faults& faults) {
    const std::vector<std::string> all = graph::names_of(file.outputs);
    for (const std::string& name : wanted) {
        if (std::ranges::count(all, name) == 0) faults.add_unknown(file.place, "output", name, all);
    }
    if (wanted.empty()) return;
    std::erase_if(file.outputs,
                  [&](const graph::Link& output) { return std::ranges::count(wanted, output.name) == 0; });
}

}  // namespace

class Engine::Run {
public:
    Run(const std::filesystem::path& graph, EngineOptions options)
        : embedded_(std::move(options)),
          graph_(load(graph)),
          summary_(std::async(std::launch::async, &Run::run, this)) {
        if (!frames_.wait_for_taker()) summary_.get();
    }

    ~Run() {
        stop();
        summary_.wait();
    }

    bool push(const Frame& frame) {
        graph::check_frame(frame);
        if (frames_.put(frame)) return true;
        if (stop_) return false;
        summary_.get();
        throw std::runtime_error("a frame was pushed after `finish`");
    }

    Value finish() {
        frames_.close();
        return summary_.get();
    }

    void stop() {
        stop_ = true;
        frames_.close();
    }

private:
    graph::Graph load(const std::filesystem::path& name) {
        const graph::Installation& installation = graph::Embedded::installation();
        const EngineOptions& options = embedded_.options();
        graph::Faults faults;
        auto file =
            graph::read_graph_file(installation.graph_file(name, {.inputs = graph::Role::Inputs{"frame"}}), faults);
        if (!file) faults.throw_if_any();
        keep_outputs(options.outputs, file.value(), faults);
        terminals_.clips.emplace_back(Value::record({{"name", options.name}, {"kind", "video"}}),
                                      [this] { return frames_.take(); });
        terminals_.receive = options.on_result;
        terminals_.attach(file.value(), embedded_.registry(), faults);
        return embedded_.check(file.value(), {options.settings, installation.graph_folders()}, faults);
    }

    Value run() {
        const auto close = [](graph::Handover* frames) { frames->close(); };
        const std::unique_ptr<graph::Handover, decltype(close)> closer(&frames_, close);
        const graph::RunResult result = embedded_.run(graph_, {.stop = &stop_});
        if (const auto errors = graph::messages_of(result, graph::Severity::error); !errors.empty())
            throw RunError(fmt::to_string(fmt::join(errors, "\n")), result.summary());
        return result.summary();
    }

    graph::Embedded embedded_;
    graph::Handover frames_;
    graph::Terminals terminals_;
    graph::Graph graph_;
    std::atomic<bool> stop_ = false;
    std::shared_future<Value> summary_;  // last, as it starts the run
};

Engine::Engine(const std::filesystem::path& graph, EngineOptions options)
    : run_(std::make_unique<Run>(graph, std::move(options))) {}
Engine::~Engine() = default;

bool Engine::push(const Frame& frame) { return run_->push(frame); }
Value Engine::finish() { return run_->finish(); }
void Engine::stop() { run_->stop(); }

const us_host& detail::engine_host() { return host(); }

}  // namespace unshimmer
