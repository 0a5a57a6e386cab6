#pragma once

#include <filesystem>

/// Folders to train on, made from the demo's portrait. Their files are 0.png, 1.png and so on, and no two are alike.
namespace unshimmer::test {

/// Aligned faces of `side` px.
std::filesystem::path write_crops(const std::filesystem::path& folder, int count, int side);

/// Tilted photographs of 256 px, each with a face that has 43 px between its eyes, and a faces.json that labels them.
std::filesystem::path write_photographs(const std::filesystem::path& folder, int count);

}  // namespace unshimmer::test
