#pragma once

// The program's commands inside a program of your own. Link unshimmer::engine.

#include <stop_token>
#include <unshimmer/engine.hpp>

namespace unshimmer {

/// A picture or a clip whose frames the caller supplies, in place of a file.
struct SuppliedClip {
    std::string name;     ///< for messages, seeds and the names of outputs
    std::string subject;  ///< who is in it, for a gallery
    bool is_picture = false;

    /// Gives the next frame, as `Engine::push` takes it, or nothing at the end. It is called on one thread of the
    /// engine's. If it throws, the clip fails.
    std::function<Frame()> next;
};

/// `settings` has the command's operands and options, with `_` for `-`, such as `input`, `output`, `reference` and
/// `far`. `on_result` takes the place of `output`, for one clip, and gets each `frame`. `name` and `outputs` are
/// unused.
struct CommandOptions : EngineOptions {
    std::filesystem::path graph;           ///< to run in place of the command's own
    std::vector<SuppliedClip> input;       ///< in place of the setting `input`
    std::vector<SuppliedClip> references;  ///< in place of `verify`'s `reference` or `identify`'s `gallery`

    /// Gets the list of the input's clips, before any is opened.
    std::function<void(const Value& clips)> on_clips;

    /// Ends the input where it is. The frames that were read are finished, and the result has `stopped`. A command that
    /// is still enrolling has no result, and returns nothing.
    std::stop_token end_input;

    /// Drops the frames that are in the graph. The command then returns nothing.
    std::stop_token stop;
};

/// Runs `restore`, `degrade`, `enrol`, `verify` or `identify`, with the program's safeguards, or else the whole
/// built-in graph of that name. Returns what `--json` prints.
///
/// Where the program's status would be 1, it throws RunError. Any other exception comes before anything is written.
US_EXPORT Value run_command(const std::string& name, CommandOptions options);

}  // namespace unshimmer
