#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "lib/files/file.hpp"
#include "lib/recognise/gallery/gallery.hpp"

/// The ways in which a gallery changes. Only `remove_person` takes anyone out of it.
namespace unshimmer::recognise {

/// One picture's face is described alike to within this, though int8 moves its landmarks. Two photographs of one person
/// are not.
inline constexpr float same_picture_score = 0.975F;

/// Writes the gallery that `make` gives, whole or not at all. It waits for any other run that is changing the file, and
/// keeps others waiting from before `make` is called, so `make` may read the file and build on it.
void write_gallery(const std::filesystem::path& path, files::Existing existing, const std::function<Gallery()>& make);

/// Adds `newer` to `gallery`, in the order of their files. Where a file is enrolled already:
///
///   it now gives no face              the entry stays
///   it has the same name              the new face takes the old one's place
///   another name, the same picture    the entry takes the new name
///   another name, another picture     both stay, and the old entry's file is marked " (replaced)"
///
/// Gives a line for each of these that the user should hear of.
std::vector<std::string> append(Gallery& gallery, Gallery newer);

/// Takes out all that the gallery holds under this name.
void remove_person(Gallery& gallery, const std::string& name);

}  // namespace unshimmer::recognise
