#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "lib/face/detection.hpp"

namespace unshimmer::pairs {

struct Label {
    face::Detection face;
    bool has_landmarks = false;

    /// A doubtful face is neither taught nor counted as background.
    bool is_sure() const { return face.score >= 0.8F; }
};

struct Photograph {
    std::string name;  ///< as its labels give it
    std::filesystem::path file;
    std::vector<Label> labels;  ///< of every face in it
    cv::Mat kept;               ///< CV_8UC3; empty if it is not kept in memory
};

/// As CV_8UC3, from memory or else from its file.
cv::Mat picture_of(const Photograph& photograph);

/// The photographs that a folder's `faces.json` lists, by name, as docs/training.md describes. It reads none of them.
/// Throws, with the entry and what was expected, if that file is missing or wrong.
std::vector<Photograph> read_labels(const std::filesystem::path& folder);

}  // namespace unshimmer::pairs
