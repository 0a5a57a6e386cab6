#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lib/media/picture/orientation.hpp"

namespace unshimmer::media {

/// What a picture's file says about it, in no format's own wrapping.
struct Metadata {
    std::string exif;
    std::string xmp;
    std::string icc_profile;
    std::string png_colour;  ///< whole cICP, cHRM, gAMA and like chunks, which only PNG can hold
};

constexpr int xmp_tag = 700;
constexpr int icc_profile_tag = 34675;

/// The size that a JPEG, PNG, BMP or TIFF file's header states, or none. OpenCV tells it only once it has decoded.
cv::Size2l stated_size(std::string_view file);

/// The first value of a 16-bit tag in the first directory of a TIFF file or an EXIF block.
std::optional<int> tiff_number(std::string_view tiff, int tag);

/// Changes a 16-bit tag that has one value, if it is there.
void set_tiff_number(std::string& tiff, int tag, char value);

/// The value of a tag that holds a string of bytes, or nothing.
std::string_view tiff_bytes(std::string_view tiff, int tag);

/// Whether a TIFF file has a second page.
bool tiff_has_more_pages(std::string_view tiff);

/// Returns the orientation that `metadata` states, and makes it state none, so that no viewer turns the pixels twice.
Orientation take_orientation(Metadata& metadata);

std::string png_colour_chunks(std::string_view png);
void add_colour_to_png(std::string& png, const Metadata& metadata);

/// Adds XMP and the profile, which OpenCV's encoder leaves out.
void add_to_tiff(std::string& tiff, const Metadata& metadata);

/// OpenCV's own encoder refuses a profile that needs more than one segment.
void add_to_jpeg(std::string& jpeg, const Metadata& metadata);

/// What starts XMP in a JPEG file, and in no other.
constexpr std::string_view jpeg_xmp_prefix{"http://ns.adobe.com/xap/1.0/\0", 29};

}  // namespace unshimmer::media
