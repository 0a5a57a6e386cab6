#include <fmt/ranges.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/picture/embedded.hpp"
#include "lib/media/picture/label.hpp"
#include "lib/media/picture/picture.hpp"
#include "lib/media/picture/png_chunks.hpp"

namespace unshimmer::media {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

namespace {

constexpr int default_quality = 95;
constexpr int webp_lossless_quality = 101;

/// Whether a profile is whole and for these pixels. One for CMYK, or for grey, does not describe the RGB that such a
/// picture became.
bool profile_fits(std::string_view profile, int channels) {
    return profile.size() >= 20 && profile.substr(16, 4) == (channels == 1 ? "GRAY" : "RGB ") &&
           boost::endian::load_big_u32(reinterpret_cast<const uchar*>(profile.data())) <= profile.size();
}

/// The pixels as OpenCV's encoders take them.
cv::Mat to_stored(const Picture& picture, int depth, bool with_alpha) {
    const int channels = with_alpha ? 3 : picture.image.channels();
    cv::Mat image = imaging::converted(picture.image, CV_MAKETYPE(depth, channels));
    if (channels == 1) return image;
    cv::Mat stored;
    cv::cvtColor(image, stored, with_alpha ? cv::COLOR_RGB2BGRA : cv::COLOR_RGB2BGR);
    if (with_alpha) cv::insertChannel(imaging::converted(picture.alpha, depth), stored, 3);
    return stored;
}

std::vector<int> encoder_settings(std::string_view encoder, const PictureOptions& options, const Metadata& metadata) {
    const int quality = options.quality.value_or(default_quality);
    if (encoder == ".webp") return {cv::IMWRITE_WEBP_QUALITY, options.lossless ? webp_lossless_quality : quality};
    if (const auto density = encoder == ".tif" ? pixels_per_inch(metadata) : std::nullopt) {
        return {cv::IMWRITE_TIFF_XDPI, density->x, cv::IMWRITE_TIFF_YDPI, density->y};  // Exiv2 leaves these tags alone
    }
    if (encoder != ".jpg") return {};
    return {cv::IMWRITE_JPEG_QUALITY, quality, cv::IMWRITE_JPEG_SAMPLING_FACTOR, cv::IMWRITE_JPEG_SAMPLING_FACTOR_444};
}

/// What PNG would keep of a picture, and this format does not.
std::vector<std::string_view> beyond(const PictureFormat& format, const Picture& picture) {
    const Metadata& metadata = picture.metadata;
    const auto loses_chunk = [&](auto... types) {
        return format.encoder != ".png"sv && (... || (metadata.png_chunks.find(types) != std::string::npos));
    };
    const auto loses = [&](const std::string& block) { return !format.metadata && !block.empty(); };
    std::vector<std::string_view> lost;
    if (picture.image.depth() == CV_16U && !format.deep) lost.emplace_back("16 bits");
    if (!picture.alpha.empty() && !format.alpha) lost.emplace_back("the alpha channel");
    if (loses(metadata.icc_profile)) lost.emplace_back("the colour profile");
    if (loses_chunk("cICP", "cHRM", "gAMA")) lost.emplace_back("the colour tags");
    if (loses(metadata.exif)) lost.emplace_back("the EXIF data");
    if (loses(metadata.xmp) && metadata.xmp != labelled_xmp("")) lost.emplace_back("the XMP");
    if (loses(metadata.iptc)) lost.emplace_back("the IPTC data");
    if (loses(metadata.comment) || loses_chunk("tEXt", "zTXt", "iTXt")) lost.emplace_back("the comments");
    return lost;
}

}  // namespace

std::string extension_of(const fs::path& path) {
    std::string extension = path.extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    return extension;
}

bool extension_in(const fs::path& path, std::string_view list) {
    return path.has_extension() && list.find(extension_of(path) + ' ') != std::string_view::npos;
}

std::optional<PictureFormat> picture_format(const fs::path& path) {
    const std::string name = extension_of(path);
    if (name == ".png") return {{".png", true, true, true, true}};
    if (name == ".jpg" || name == ".jpeg" || name == ".jfif") return {{".jpg", false, false, false, true}};
    if (name == ".tif" || name == ".tiff") return {{".tif", true, true, true, true}};
    if (name == ".webp") return {{".webp", true, false, true, true}};
    if (name == ".bmp") return {{".bmp", true, false, true, false, false}};
    if (name == ".pgm" || name == ".ppm" || name == ".pnm") return {{".pnm", true, true, false, false}};
    return std::nullopt;
}

std::string encode_picture(const fs::path& path, const Picture& picture, const PictureOptions& options,
                           const Warn& warn) {
    const auto format = picture_format(path);
    if (!format) fail(path, "is not a picture's name; end it with .png, .jpg, .tif, .webp, .bmp or .pnm");

    const bool labelled = is_labelled(picture.metadata.xmp);
    if (labelled && !format->label) {
        fail(path, "its format cannot hold the label that says its pixels are generated; end it with .png");
    }
    const std::string_view encoder = format->encoder;
    const int depth = format->deep ? picture.image.depth() : CV_8U;
    const cv::Mat stored = to_stored(picture, depth, format->alpha && !picture.alpha.empty());
    Metadata metadata = picture.metadata;
    std::vector<uchar> buffer;
    if (!cv::imencode(format->encoder, stored, buffer, encoder_settings(encoder, options, metadata))) {
        fail(path, fmt::format("its format cannot hold this {}x{} picture; try .tif", stored.cols, stored.rows));
    }

    std::string file(buffer.begin(), buffer.end());
    if (encoder == ".pnm" && labelled) file.insert(file.find('\n') + 1, fmt::format("# {}\n", labelled_comment("")));
    if (format->metadata) {
        // WebP has no grey, and stores it as RGB.
        const int channels = encoder == ".webp" ? 3 : stored.channels();
        if (!metadata.icc_profile.empty() && !profile_fits(metadata.icc_profile, channels)) {
            metadata.icc_profile.clear();
            metadata.lost.insert("the colour profile, which does not describe these pixels");
        }
        embed(file, metadata);
    }
    if (encoder == ".png") add_png_chunks(file, metadata.png_chunks);

    if (const auto lost = beyond(*format, picture); !lost.empty()) {
        warn(fmt::format("{}: its format cannot keep {}; .png can", path.string(), fmt::join(lost, ", ")));
    }
    if (!metadata.lost.empty()) {
        warn(fmt::format("{}: left out from its input: {}", path.string(), fmt::join(metadata.lost, "; ")));
    }
    return file;
}

void save_picture(const fs::path& path, const cv::Mat& image, files::Existing existing, bool generated) {
    Picture picture{image.depth() == CV_16U ? image : imaging::converted(image, CV_8UC(image.channels()))};
    if (generated) picture.metadata.xmp = labelled_xmp("");
    files::write_file(path, encode_picture(path, picture, {}, [](const std::string&) {}), existing);
}

}  // namespace unshimmer::media
