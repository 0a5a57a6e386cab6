#include "lib/train/checkpoint.hpp"

#include <fmt/format.h>

#include <charconv>
#include <stdexcept>

#include "lib/files/file.hpp"

namespace unshimmer::train {

namespace {

namespace fs = std::filesystem;

constexpr auto format = "unshimmer checkpoint";
constexpr int version = 1;

/// Reads the tensors whose names start with `prefix`.
std::optional<Checkpoint> read(const fs::path& path, std::string_view prefix) {
    if (!exists(path)) return std::nullopt;
    network::Weights state = network::read_safetensors(path, prefix);
    const auto refusal = [&](std::string_view cause) {
        return std::runtime_error(fmt::format("{}: {}", path.string(), cause));
    };
    const auto number = [&]<class T>(const std::string& key, T value) {
        const std::string& text = state.metadata[key];
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size() || !(value >= 0 && value < 1e15)) {
            throw refusal(fmt::format("is damaged: its `{}` is \"{}\"", key, text));
        }
        return value;
    };
    if (state.metadata["format"] != format) throw refusal("is not a checkpoint; move it away, or name another output");
    if (const int found = number("version", 0); found != version) {
        throw refusal(
            fmt::format("is a checkpoint of version {}, and this release reads version {}; upgrade", found, version));
    }
    const Progress progress{number("step", std::int64_t{}), number("seconds", 0.0)};
    return Checkpoint{state.metadata["network"], progress, std::move(state)};
}

}  // namespace

fs::path checkpoint_path(const fs::path& output) { return fs::path(output).replace_extension(".checkpoint"); }

void write_checkpoint(const fs::path& output, const Checkpoint& checkpoint) {
    network::Weights state = checkpoint.state;
    state.metadata = {{"format", format},
                      {"version", std::to_string(version)},
                      {"network", checkpoint.network},
                      {"step", std::to_string(checkpoint.progress.step)},
                      {"seconds", fmt::to_string(checkpoint.progress.seconds)}};
    files::write_file(checkpoint_path(output), to_safetensors(state, network::Storage::fp32), files::Existing::replace);
}

std::optional<Checkpoint> read_checkpoint(const fs::path& output) { return read(checkpoint_path(output), ""); }

std::optional<Progress> read_progress(const fs::path& output) {
    const auto checkpoint = read(checkpoint_path(output), "no tensor's name starts so");
    return checkpoint ? std::optional(checkpoint->progress) : std::nullopt;
}

}  // namespace unshimmer::train
