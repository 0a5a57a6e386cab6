#pragma once

#include "lib/media/picture/picture.hpp"

/// A decoder for each family of formats. It gives upright pixels that span their depth, and the metadata as stored.
namespace unshimmer::media {

struct Decoded {
    cv::Mat pixels;  ///< grey or RGB, and then alpha if there is any
    Metadata metadata;
    bool more_pages = false;
};

/// HEIC and AVIF, through libheif.
Decoded decode_heif(const std::filesystem::path& path, std::string_view file);

/// FITS, through CFITSIO.
Decoded decode_fits(const std::filesystem::path& path, std::string& file);

/// Whether a FITS file has a picture in more than one of its units, as capture programs store a clip.
bool is_fits_clip(const std::filesystem::path& path);

/// Every other format, through OpenCV and Exiv2. It may change `file`.
Decoded decode_common(const std::filesystem::path& path, std::string& file);

/// Whether a file is named as cameras name their raw files.
bool has_raw_extension(const std::filesystem::path& path);

}  // namespace unshimmer::media
