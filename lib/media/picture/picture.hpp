#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>

#include "lib/files/file.hpp"
#include "lib/media/picture/metadata.hpp"
#include "lib/media/warn.hpp"

namespace unshimmer::media {

struct Picture {
    cv::Mat image;  ///< RGB or grey, 8 or 16 bits, upright
    cv::Mat alpha;  ///< of the image's depth, or empty
    Metadata metadata;
};

/// What a kind of picture file can hold.
struct PictureFormat {
    const char* encoder;  ///< as OpenCV names it
    bool lossless;
    bool deep;  ///< 16 bits
    bool alpha;
    bool metadata;      ///< EXIF, XMP and a profile
    bool label = true;  ///< that its pixels are generated
};

struct PictureOptions {
    std::optional<int> quality;  ///< of JPEG and WebP, from 1 to 100
    bool lossless = false;
};

/// The extension with its dot, in lower case.
std::string extension_of(const std::filesystem::path& path);

/// Whether that is in a list such as ".jpg .png ", where a space follows each.
bool extension_in(const std::filesystem::path& path, std::string_view list);

/// The format that a file of this name is written in, if it is a picture's name.
std::optional<PictureFormat> picture_format(const std::filesystem::path& path);

/// Whether a file is for `read_picture`: by its content, or else by its name, so that a broken picture fails aloud.
bool is_picture_file(const std::filesystem::path& path);

/// Decodes by content, whatever the extension. Every failure throws, with the path and the cause.
Picture read_picture(const std::filesystem::path& path, const Warn& warn);

/// The bytes of a file of this name. Whatever its format cannot hold is dropped with a warning, except for
/// the label on generated pixels: a format without a place for that is refused.
std::string encode_picture(const std::filesystem::path& path, const Picture& picture, const PictureOptions& options,
                           const Warn& warn);

/// Any picture as upright CV_8UC3 RGB.
cv::Mat load_rgb(const std::filesystem::path& path);

/// Saves an RGB or grey image of 8 or 16 bits, or of floats from 0 to 1, which are rounded to 8 bits.
/// With `generated`, its metadata says that a generative model made some of it.
void save_picture(const std::filesystem::path& path, const cv::Mat& image, files::Existing existing,
                  bool generated = false);

}  // namespace unshimmer::media
