#pragma once

#include <unshimmer/declare.hpp>

#include "lib/files/file.hpp"

namespace unshimmer::files {

/// A file that a sink may write at the run's end, as two parameters: its path, and `overwrite`.
class ResultFile {
public:
    ResultFile(const char* name, const char* help) : path_(name, std::nullopt, help, writes) {}

    /// Throws now what `write` is sure to throw.
    void check() const {
        if (*path_) check_output(**path_, existing());
    }

    /// Writes what `bytes_for(path)` gives, if there is a path.
    void write(const auto& bytes_for) const {
        if (*path_) write_file(**path_, bytes_for(**path_), existing());
    }

private:
    Existing existing() const { return overwrite_ ? Existing::replace : Existing::refuse; }

    Param<std::optional<std::string>> path_;
    Param<bool> overwrite_{"overwrite", false, "replace that file, if it is there"};
};

}  // namespace unshimmer::files
