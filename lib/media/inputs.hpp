#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "lib/media/warn.hpp"

namespace unshimmer::media {

/// One clip to read.
struct ClipFiles {
    std::filesystem::path path;  ///< a file, or the folder of a sequence
    std::filesystem::path name;  ///< relative to the folder that was given, or else the file's own
    std::string subject;         ///< who is in it: as a list says, or else its subfolder's name, or else its stem
    std::vector<std::filesystem::path> pictures;  ///< its frames, unless it is a video
    std::optional<int> stream;                    ///< which of a file's video streams, if not its main one
    bool is_stream = false;  ///< `path` is "-", a named pipe, a camera, or an address that may hold a password

    bool is_video() const { return pictures.empty(); }
    bool is_picture() const { return !is_video() && pictures.front() == path; }
};

/// The clips in these files, folders and CSV lists of `path,subject`. A folder's come in the order of their names,
/// with numbers in order of size; hidden files and those that systems add are passed over, and others that are no
/// picture or video are told to `warn`. With `sequences`, the pictures of each folder are one clip. "-", a named pipe,
/// a camera or an address is a stream, which must be the only path. Throws if a path is missing or gives no clip.
/// `subjects`, if there are any, say who is in each path.
std::vector<ClipFiles> list_inputs(const std::vector<std::filesystem::path>& paths, bool sequences, const Warn& warn,
                                   const std::vector<std::string>& subjects = {});

/// Finds each input's counterpart among references.
class References {
public:
    /// A folder, or one file that is the reference of every input.
    References(const std::filesystem::path& path, bool sequences);

    /// The clip of the same name, or else the only one that differs from it by its extension. Throws if there is none.
    const ClipFiles& namesake_of(const ClipFiles& input) const;

private:
    std::filesystem::path path_;
    bool by_name_;
    std::vector<ClipFiles> clips_;  ///< sorted by name less extension
};

}  // namespace unshimmer::media
