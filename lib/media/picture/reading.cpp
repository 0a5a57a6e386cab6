#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/picture/decoders.hpp"

namespace unshimmer::media {

namespace fs = std::filesystem;

namespace {

bool is_heif(std::string_view file) {
    constexpr std::string_view brands = "ftypheic ftypheix ftypheim ftypheis ftypmif1 ftypavif ftypavis";
    return file.size() >= 12 && file.substr(4, 4) == "ftyp" && brands.find(file.substr(4, 8)) != brands.npos;
}

bool is_fits(std::string_view file) { return file.starts_with("SIMPLE  ="); }

}  // namespace

bool is_picture_file(const fs::path& path) {
    if (picture_format(path) || has_raw_extension(path)) return true;
    std::error_code unreachable;
    const bool is_file = fs::is_regular_file(path, unreachable);
    std::string start(12, '\0');
    if (is_file) std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    if (is_fits(start)) return !is_fits_clip(path);

    constexpr std::string_view only_read = ".avif .fit .fits .fts .heic .heif .hif .jp2 .jxl ";
    if (extension_in(path, only_read)) return true;
    return is_file && (is_heif(start) || cv::haveImageReader(path));
}

Picture read_picture(const fs::path& path, const Warn& warn) {
    std::string file = files::read_file(path, std::numeric_limits<int>::max());
    if (file.empty()) fail(path, "the file is empty");
    auto [pixels, metadata, more_pages] = is_heif(file)   ? decode_heif(path, file)
                                          : is_fits(file) ? decode_fits(path, file)
                                                          : decode_common(path, file);
    if (more_pages) warn(path.string() + ": only its first page is read");
    describe_upright(metadata, pixels.size(), file);

    Picture picture{.metadata = std::move(metadata)};
    if (pixels.channels() % 2 == 0) cv::extractChannel(pixels, picture.alpha, pixels.channels() - 1);
    if (pixels.channels() == 2) cv::extractChannel(pixels, picture.image, 0);
    if (pixels.channels() == 4) cv::cvtColor(pixels, picture.image, cv::COLOR_RGBA2RGB);
    if (picture.alpha.empty()) picture.image = pixels;
    return picture;
}

cv::Mat load_rgb(const fs::path& path) {
    return imaging::converted(read_picture(path, [](const std::string&) {}).image, CV_8UC3);
}

}  // namespace unshimmer::media
