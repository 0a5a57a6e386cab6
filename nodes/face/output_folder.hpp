#pragma once

#include <unshimmer/declare.hpp>

#include "lib/files/file.hpp"

namespace unshimmer::face {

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

    /// Whether the run that is being resumed finished this file.
    bool keeps(const std::filesystem::path& file) const { return resume_ && std::filesystem::exists(file); }

private:
    Param<std::string> path_{"path", required, "the folder to save in", writes};
    Param<bool> overwrite_{"overwrite", false, "replace files that are already there"};
    Param<bool> resume_{"resume", false, "leave the files of an earlier run alone, and make the rest"};
};

}  // namespace unshimmer::face
