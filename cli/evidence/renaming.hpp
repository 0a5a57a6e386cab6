#pragma once

#include <map>

#include "cli/evidence/whereabouts.hpp"

namespace unshimmer::cli {

/// Results name their files, so a replay from another folder spells them otherwise. This knows both spellings.
class Renaming {
public:
    /// `recorded` is a report's entry for a file, and `now` the path by which the replay reads it.
    void add(const graph::Json& recorded, const std::string& now, const Whereabouts& whereabouts);

    /// Whether two texts differ only in the path of one file.
    bool is_same(const std::string& recorded, const std::string& replayed) const;

    /// Whether a gallery or a table that the replay wrote would have this hash, with its files named as they were.
    bool explains(const std::filesystem::path& output, const graph::Json& sha256, const Whereabouts& whereabouts) const;

private:
    /// The recorded path by the replay's: as it is typed, and with links followed.
    std::map<std::string, std::string> typed_, real_;
};

}  // namespace unshimmer::cli
