#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/recognise/signature.hpp"

namespace unshimmer::recognise {

/// How a gallery file starts.
inline constexpr std::string_view gallery_magic = "unshimmer gallery\n";

enum class Faces { restored, raw };

/// The subject of one picture or video.
struct Entry {
    std::string name;
    std::string file;
    std::string method;      ///< the restorer that the face went through
    bool generated = false;  ///< whether a generative model touched it
    Signature signature;
    std::optional<Signature> raw;  ///< the face before restoring, where that differs

    const Signature& face(Faces which) const { return which == Faces::raw && raw ? *raw : signature; }

    bool operator==(const Entry&) const = default;
};

/// A file that gave no signature. An evaluation counts it as a miss.
struct Miss {
    std::string name;
    std::string file;
    std::string reason;

    bool operator==(const Miss&) const = default;
};

/// Enrolled faces. A person may have several entries.
struct Gallery {
    Recogniser recogniser;
    std::vector<Entry> entries;
    std::vector<Miss> misses;
};

/// Puts entries and misses in the order in which a folder lists their files.
void sort_by_file(Gallery& gallery);

/// The bytes of a gallery file, as docs/recognition.md lays them out.
std::string to_bytes(const Gallery& gallery);

/// Throws, with the cause and the way out, for a file that is no gallery, is damaged or comes from a later release.
Gallery read_gallery(const std::filesystem::path& path);

/// The recogniser that made a gallery, unless it has no faces. It is quick however large that is.
std::optional<Recogniser> recogniser_of_gallery(const std::filesystem::path& path);

}  // namespace unshimmer::recognise
