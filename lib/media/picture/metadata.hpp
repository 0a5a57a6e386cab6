#pragma once

#include <opencv2/core/types.hpp>
#include <set>
#include <string>
#include <string_view>

#include "lib/media/picture/orientation.hpp"

namespace unshimmer::media {

/// What a picture's file says about it, in no format's own wrapping.
struct Metadata {
    std::string exif;
    std::string xmp;
    std::string icc_profile;
    std::string iptc;
    std::string comment;
    std::string png_chunks;      ///< whole chunks of colour tags, pixel density and text, which only PNG can hold
    std::set<std::string> lost;  ///< what else the file had, such as "the thumbnail": a writer says that it is gone
};

/// Makes the metadata of `file` true of its picture alone, once that stands upright at this size. The orientation is
/// reset, regions are turned, and whatever points at other parts of the file is dropped.
void describe_upright(Metadata& metadata, cv::Size size, std::string_view file);

/// Makes it true of the same picture at another size.
void describe_resized(Metadata& metadata, cv::Size size);

}  // namespace unshimmer::media
