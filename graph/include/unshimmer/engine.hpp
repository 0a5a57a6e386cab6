#pragma once

// The engine inside a program of your own. Link unshimmer::engine. A plugin must not include this.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <unshimmer/value.hpp>

namespace unshimmer {

struct EngineOptions {
    /// Values for the graph's parameters, or for a node's as "node.parameter".
    std::map<std::string, Value> settings;

    /// Searched before UNSHIMMER_PLUGIN_PATH and the built-in plugins.
    std::vector<std::filesystem::path> plugin_folders;

    std::string name = "stream";  ///< the clip's, for messages and for the nodes' seeds
    int threads = 0;              ///< 0 is one for each core
    std::uint64_t seed = 0;

    /// Gets a record of the graph's outputs for each frame, in order, on one thread of the engine's. An output that has
    /// nothing for this frame is absent. If it blocks, so does `push` in time. If it throws, the run fails.
    std::function<void(std::int64_t frame, const Value& outputs)> on_result;

    /// Gets each warning, one at a time and from any thread, and must not throw. The default prints to standard error.
    std::function<void(const std::string& message)> on_warning;

    int device = US_HOST;  ///< or the number of a CUDA device
    int streams = 4;       ///< on that device

    /// Gets each event that a node announces, as the record that `--events` prints. It is called as `on_warning` is.
    std::function<void(const Value& event)> on_event;

    /// Those of the graph's outputs that `on_result` gets; by default all. What only the others need is not computed.
    std::vector<std::string> outputs;
};

/// The only fault of a graph is that it has no parameter for a setting.
class US_EXPORT UnknownSetting : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A run was set up, and then an input failed. The message has a line for each fault.
class US_EXPORT RunError : public std::runtime_error {
public:
    RunError(const std::string& message, Value result) : std::runtime_error(message), result_(std::move(result)) {}

    /// What the run made of the rest, or nothing.
    const Value& result() const { return result_; }

private:
    Value result_;
};

/// One run of a graph over one clip, whose frames the caller supplies. The graph has the input `frame` and any outputs.
///
///     Engine engine("faces", {.on_result = [](std::int64_t, const Value& outputs) { use(outputs["faces"]); }});
///     while (camera.read(rgb)) engine.push(rgb, camera.seconds());
///     engine.finish();
///
/// Errors are std::runtime_error, or one of the two kinds above. A callback may call `stop`, but neither `push` nor
/// `finish`.
class US_EXPORT Engine {
public:
    /// Loads a graph file, or the built-in graph of that name, and sets up its nodes. Throws with all that is wrong.
    explicit Engine(const std::filesystem::path& graph, EngineOptions options = {});

    /// Stops the run, and waits for the calls that are under way.
    ~Engine();

    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    /// Adds a frame: a record with `image`, `time` in seconds, and any other fields. Waits while the graph is full.
    /// Returns false if the run was stopped, and throws if it has failed on an earlier frame.
    bool push(const Frame& frame);

    /// As above, with a copy of a cv::Mat that is RGB or grey, of 8 or 16 bits. Needs <unshimmer/opencv.hpp>.
    template <class Mat>
    bool push(const Mat& image, double time_s) {
        return push(Value::record({{"image", image.clone()}, {"time", time_s}}));
    }

    /// Ends the clip and waits for its last result. Returns the run's summary, or throws if the run failed.
    Value finish();

    /// Drops the frames that are in the graph. It does not wait, and any thread may call it.
    void stop();

private:
    class Run;
    std::unique_ptr<Run> run_;
};

namespace detail {
US_EXPORT const us_host& engine_host();
}

// Weak, so that every file of a program may include this.
#ifndef UNSHIMMER_BUILDING_ENGINE
__attribute__((weak)) const us_host& host() { return detail::engine_host(); }  // NOLINT(misc-definitions-in-headers)
#endif

}  // namespace unshimmer
