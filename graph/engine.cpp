#include <fmt/format.h>

#include <boost/dll/runtime_symbol_info.hpp>
#include <future>
#include <unshimmer/engine.hpp>

#include "graph/installation.hpp"
#include "graph/load/expand.hpp"
#include "graph/run/run.hpp"
#include "graph/terminals.hpp"

namespace unshimmer {
namespace {

// Found as the library loads, since its path may be relative to a folder that the program later leaves.
const graph::Installation installation(boost::dll::this_line_location());

void print_warning(const std::string& message) { fmt::print(stderr, "unshimmer: warning: {}\n", message); }

void check_frame(const Frame& frame) {
    if (frame["image"].kind() != Kind::tensor || frame["time"].kind() != Kind::number) {
        throw std::runtime_error("a frame must be a record with an `image` that is not empty, and a `time`");
    }
}

}  // namespace

class Engine::Run {
public:
    Run(const std::filesystem::path& graph, EngineOptions options)
        : warn_(options.on_warning ? std::move(options.on_warning) : print_warning),
          terminals_{Value::record({{"name", options.name}, {"kind", "video"}}), std::move(options.on_result)},
          registry_(installation.load_plugins(options.plugin_folders)),
          graph_(load(graph, options.settings)),
          summary_(std::async(std::launch::async, &Run::run, this,
                              graph::RunOptions{.threads = options.threads,
                                                .seed = options.seed,
                                                .stop = &stop_,
                                                .device = options.device,
                                                .streams = options.streams})) {
        if (!terminals_.frames.wait_for_taker()) summary_.get();
    }

    ~Run() {
        stop();
        summary_.wait();
    }

    bool push(const Frame& frame) {
        check_frame(frame);
        if (terminals_.frames.put(frame)) return true;
        if (stop_) return false;
        summary_.get();
        throw std::runtime_error("a frame was pushed after `finish`");
    }

    Value finish() {
        terminals_.frames.close();
        return summary_.get();
    }

    void stop() {
        stop_ = true;
        terminals_.frames.close();
    }

private:
    graph::Graph load(const std::filesystem::path& name, const graph::Settings& settings) {
        for (const std::string& fault : registry_.faults()) warn_(fault);
        graph::Faults faults;
        auto file =
            graph::read_graph_file(installation.graph_file(name, {.inputs = graph::Role::Inputs{"frame"}}), faults);
        if (!file) faults.throw_if_any();
        terminals_.attach(file.value(), registry_, faults);
        return graph::check_graph(file.value(), registry_, {settings, installation.graph_folders()}, faults);
    }

    Value run(graph::RunOptions options) {
        const auto close = [](graph::Handover* frames) { frames->close(); };
        const std::unique_ptr<graph::Handover, decltype(close)> closer(&terminals_.frames, close);
        std::string errors;
        options.on_diagnostic = [&](const graph::Diagnostic& diagnostic) {
            if (diagnostic.severity != graph::Severity::error) return warn_(diagnostic.text());
            errors += (errors.empty() ? "" : "\n") + diagnostic.text();
        };
        const graph::RunResult result = graph::run(graph_, options);
        if (!errors.empty()) throw std::runtime_error(errors);
        return result.summary();
    }

    std::function<void(const std::string&)> warn_;
    graph::Terminals terminals_;
    plugins::Registry registry_;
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
