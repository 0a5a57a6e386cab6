#pragma once

#include <filesystem>
#include <memory>
#include <unshimmer/plugin.hpp>

namespace unshimmer::plugins {

/// Runs one node of a plugin alone, on the calling thread and through the same boundary as the engine, for its tests.
/// Inputs and outputs are records, by port. What would fail a clip or refuse a run is thrown.
///
///     Harness sharpen("example.so", "sharpen", {{"amount", 2.0}});
///     const Value faces = sharpen.process({{"faces", Value::list({face})}})["faces"];
class US_EXPORT Harness {
public:
    Harness(const std::filesystem::path& plugin, const std::string& node, std::initializer_list<Field> params = {},
            std::uint64_t seed = 0);
    Harness(const std::filesystem::path& plugin, const std::string& node, std::span<const Field> params,
            std::uint64_t seed = 0);
    ~Harness();

    /// Runs a clip of one tick.
    Value process(std::initializer_list<Field> inputs);

    /// Runs a whole clip, with its windows, and gives each tick's outputs.
    std::vector<Value> run_clip(const std::vector<Value>& ticks, const Value& clip = Value::record({{"name", "clip"}}),
                                Ending ending = Ending::complete);

    /// Of a source: its clips, and each tick's outputs for one of them.
    std::vector<Value> clips();
    std::vector<Value> read_clip(const Value& clip);

    std::vector<bool> plan(const std::vector<Value>& clips);
    Value finish();

    const std::vector<std::string>& warnings() const;
    const std::vector<std::string>& damage() const;
    std::int64_t count(const std::string& name) const;
    Value note(const std::string& name) const;

private:
    class Bench;
    std::unique_ptr<Bench> bench_;
};

}  // namespace unshimmer::plugins
