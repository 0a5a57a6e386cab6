#pragma once

#include <string>
#include <string_view>

/// The chunks of a PNG file that neither Exiv2 nor OpenCV carries.
namespace unshimmer::media {

/// The colour tags, pixel density and text of `file`, if it is PNG. Damaged chunks are passed over, as readers do.
std::string portable_png_chunks(std::string_view file);

/// The chunk that names primaries and a transfer curve by their codes in ITU-T H.273.
std::string png_colour_tags(int primaries, int transfer);

/// A profile's chunk, for Exiv2 to fill. It leaves one of its own making without a name, and libpng ignores that.
std::string png_profile_name();

void add_png_chunks(std::string& png, std::string_view chunks);

}  // namespace unshimmer::media
