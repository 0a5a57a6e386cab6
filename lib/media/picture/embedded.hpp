#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lib/media/picture/metadata.hpp"

/// The metadata inside picture files, through Exiv2. What is damaged or does not fit goes to `Metadata::lost`, and
/// costs neither the pixels nor the label.
namespace unshimmer::media {

/// What a file says before its pixels are decoded.
struct Header {
    cv::Size2l size;   ///< none if Exiv2 does not know the format
    Orientation turn;  ///< what the decoder leaves undone
    Metadata metadata;
    bool camera_raw = false;

    // Of TIFF only:
    bool cmyk = false;
    bool straight_alpha = false;  ///< the colours are not multiplied by it
    bool more_pages = false;
    int bits = 0;
};

Header read_header(std::string_view file);

/// Makes the EXIF data state an upright picture of this size, without a thumbnail, and returns the orientation that it
/// stated before. Positions in pixels are dropped if that picture was turned or `resized`.
Orientation restate_exif(Metadata& metadata, cv::Size size, bool resized);

/// The pixel density that the EXIF data state.
std::optional<cv::Point> pixels_per_inch(const Metadata& metadata);

/// Puts all but `png_chunks` into a JPEG, PNG, TIFF or WebP file that has no metadata yet.
void embed(std::string& file, Metadata& metadata);

}  // namespace unshimmer::media
