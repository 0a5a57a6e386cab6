#pragma once

#include <unshimmer/declare.hpp>

#include "lib/files/file.hpp"
#include "lib/files/origin.hpp"

namespace unshimmer {

/// The parameters of a sink that saves files for each clip, in one folder.
class OutputFolder {
public:
    /// A clip's name in the folder, to which each of its files adds an ending.
    std::filesystem::path stem_of(const Value& clip) const {
        return std::filesystem::path(*path_) / clip.get<std::string>("name");
    }

    files::Existing existing() const {
        return overwrite_ || resume_ ? files::Existing::replace : files::Existing::refuse;
    }

    static files::Origin origin_of(const Value& clip) { return files::Origin(clip.get_or<std::string>("path", "")); }

    /// Whether the run that is being resumed finished this file, from the input as it is now.
    bool keeps(const std::filesystem::path& file, const files::Origin& origin) const {
        return resume_ && origin.made(file);
    }

private:
    Param<std::string> path_{"path", required, "the folder to save in", writes};
    Param<bool> overwrite_{"overwrite", false, "replace files that are already there"};
    Param<bool> resume_{"resume", false, "keep an earlier run's files, unless the input has changed since"};
};

}  // namespace unshimmer
