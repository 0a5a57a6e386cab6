#pragma once

#include <set>

#include "cli/evidence/difference.hpp"
#include "cli/evidence/redirection.hpp"
#include "cli/evidence/renaming.hpp"
#include "graph/run/run.hpp"
#include "plugins/registry.hpp"

namespace unshimmer::cli {

/// Runs a report's graphs again, and judges what they read and wrote against the report.
class Replay {
public:
    Replay(plugins::Registry registry, int threads) : registry_(std::move(registry)) { options_.threads = threads; }

    void run(const graph::Json& recorded, const Whereabouts& whereabouts);

    /// Makes the verdict `different` if there are any faults.
    bool has_found(const std::vector<std::string>& faults);

    /// Judges the outputs that differ in their bytes, once it is known which of them only fed a later run.
    const Difference& conclude();

    const std::set<std::string>& changes() const { return changes_; }

private:
    bool inputs_are_intact(const graph::Json& recorded, const Whereabouts& whereabouts);

    /// The files that were checked must be the ones that the replay went on to read.
    void check_what_was_read(const graph::Json& replayed);

    /// Models are known by their hashes, wherever they lie.
    void name_others(const graph::Json& models, const graph::Json& known, const char* what);

    void note_changes(const graph::Json& recorded, const graph::Json& replayed);
    void compare_clip(const graph::Json& recorded, const graph::Json& replayed);
    void compare_output(const graph::Json& output, const Whereabouts& whereabouts);
    void compare_pixels(const std::string& path, const std::filesystem::path& kept);

    /// Nothing unless both are pictures or videos of one shape.
    std::optional<double> psnr_between(const std::string& input, const std::string& reference) const;

    plugins::Registry registry_;
    graph::RunOptions options_;
    Redirection redirection_;
    std::set<std::filesystem::path> checked_;
    std::map<std::string, std::filesystem::path> changed_outputs_;  ///< with the places of the recorded files
    std::set<std::string> changes_;                                 ///< in the program, which do not decide the verdict
    Renaming renaming_;
    Difference difference_{std::bind_front(&Renaming::is_same, &renaming_)};
};

}  // namespace unshimmer::cli
