#include "lib/media/picture/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/media/limits.hpp"
#include "lib/media/picture/label.hpp"

namespace unshimmer::media {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

namespace {

constexpr int bits_tag = 258;
constexpr int photometric_tag = 262;
constexpr int photometric_cmyk = 5;
constexpr int extra_samples_tag = 338;
constexpr int already_multiplied = 1;
constexpr int default_quality = 95;
constexpr int webp_lossless_quality = 101;

/// The pixels as they are stored, in OpenCV's channel order.
cv::Mat decode(const fs::path& path, std::string& bytes, Metadata& metadata) {
    if (bytes.empty()) fail(path, "the file is empty");
    const cv::Size2l size = stated_size(bytes);
    check_size(path, size.width, size.height);
    set_tiff_number(bytes, extra_samples_tag, already_multiplied);  // or libtiff multiplies the colours by alpha
    std::vector<int> kinds;
    std::vector<cv::Mat> blocks;
    cv::Mat stored;
    try {
        const cv::Mat buffer(1, static_cast<int>(bytes.size()), CV_8U, bytes.data());
        stored = cv::imdecodeWithMetadata(buffer, kinds, blocks, cv::IMREAD_UNCHANGED);
    } catch (const cv::Exception& error) {
        fail(path, fmt::format("cannot decode it ({})", error.err));
    }
    if (stored.empty()) fail(path, "is cut short, damaged, or not a picture in a format such as JPEG, PNG or TIFF");
    check_size(path, stored.cols, stored.rows);

    metadata.xmp = tiff_bytes(bytes, xmp_tag);
    metadata.icc_profile = tiff_bytes(bytes, icc_profile_tag);
    metadata.png_colour = png_colour_chunks(bytes);
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        const std::string block(blocks[i].ptr<char>(), blocks[i].total());
        if (kinds[i] == cv::IMAGE_METADATA_EXIF) metadata.exif = block;
        if (kinds[i] == cv::IMAGE_METADATA_XMP) metadata.xmp = block;
        if (kinds[i] == cv::IMAGE_METADATA_ICCP) metadata.icc_profile = block;
    }
    if (metadata.xmp.starts_with(jpeg_xmp_prefix)) metadata.xmp.erase(0, jpeg_xmp_prefix.size());
    if (metadata.xmp.ends_with('\0')) metadata.xmp.pop_back();
    return stored;
}

/// A profile for CMYK, or for grey, does not describe the RGB that such a picture became.
bool profile_fits(std::string_view profile, const cv::Mat& pixels) {
    return profile.size() >= 20 && profile.substr(16, 4) == (pixels.channels() == 1 ? "GRAY" : "RGB ");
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

std::vector<int> encoder_settings(std::string_view encoder, const PictureOptions& options) {
    const int quality = options.quality.value_or(default_quality);
    if (encoder == ".webp") return {cv::IMWRITE_WEBP_QUALITY, options.lossless ? webp_lossless_quality : quality};
    if (encoder != ".jpg") return {};
    return {cv::IMWRITE_JPEG_QUALITY, quality, cv::IMWRITE_JPEG_SAMPLING_FACTOR, cv::IMWRITE_JPEG_SAMPLING_FACTOR_444};
}

std::string encode(const fs::path& path, const PictureFormat& format, const cv::Mat& stored, Metadata metadata,
                   const PictureOptions& options) {
    const std::string_view encoder = format.encoder;
    if (!profile_fits(metadata.icc_profile, stored)) metadata.icc_profile.clear();
    if (encoder == ".png" && !metadata.xmp.empty()) metadata.xmp += '\0';  // OpenCV takes it for a C string

    std::vector<int> kinds;
    std::vector<cv::Mat> blocks;
    const auto add = [&](int kind, std::string& block) {
        if (block.empty() || !format.metadata || encoder == ".jpg" || encoder == ".tif") return;
        kinds.push_back(kind);
        blocks.emplace_back(1, static_cast<int>(block.size()), CV_8U, block.data());
    };
    add(cv::IMAGE_METADATA_EXIF, metadata.exif);
    add(cv::IMAGE_METADATA_XMP, metadata.xmp);
    add(cv::IMAGE_METADATA_ICCP, metadata.icc_profile);

    std::vector<uchar> buffer;
    if (!cv::imencodeWithMetadata(format.encoder, stored, kinds, blocks, buffer, encoder_settings(encoder, options))) {
        fail(path, fmt::format("its format cannot hold this {}x{} picture; try .tif", stored.cols, stored.rows));
    }
    std::string bytes(buffer.begin(), buffer.end());
    if (encoder == ".jpg") add_to_jpeg(bytes, metadata);
    if (encoder == ".tif") add_to_tiff(bytes, metadata);
    if (encoder == ".png") add_colour_to_png(bytes, metadata);
    return bytes;
}

}  // namespace

std::string extension_of(const fs::path& path) {
    std::string extension = path.extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    return extension;
}

std::optional<PictureFormat> picture_format(const fs::path& path) {
    const std::string name = extension_of(path);
    if (name == ".png") return {{".png", true, true, true, true}};
    if (name == ".jpg" || name == ".jpeg" || name == ".jfif") return {{".jpg", false, false, false, true}};
    if (name == ".tif" || name == ".tiff") return {{".tif", true, true, true, true}};
    if (name == ".webp") return {{".webp", true, false, true, true}};
    if (name == ".bmp") return {{".bmp", true, false, true, false}};
    if (name == ".pgm" || name == ".ppm" || name == ".pnm") return {{".pnm", true, true, false, false}};
    return std::nullopt;
}

Picture read_picture(const fs::path& path, const Warn& warn) {
    Picture picture;
    std::string bytes = files::read_file(path, std::numeric_limits<int>::max());
    // libtiff turns 8-bit CMYK into opaque RGBA, and no other kind.
    const bool cmyk = tiff_number(bytes, photometric_tag) == photometric_cmyk;
    if (cmyk && tiff_number(bytes, bits_tag) != 8) fail(path, "is CMYK of more than 8 bits; save it as RGB");
    const cv::Mat stored = decode(path, bytes, picture.metadata);
    if (stored.depth() != CV_8U && stored.depth() != CV_16U) {
        fail(path, "its samples are signed or floating-point; save it with 8 or 16 bits");
    }
    if (tiff_has_more_pages(bytes)) warn(path.string() + ": only its first page is read");

    if (stored.channels() <= 2) {
        cv::extractChannel(stored, picture.image, 0);
    } else {
        cv::cvtColor(stored, picture.image, cv::COLOR_BGR2RGB);
    }
    if (stored.channels() % 2 == 0 && !cmyk) cv::extractChannel(stored, picture.alpha, stored.channels() - 1);

    const Orientation orientation = take_orientation(picture.metadata);
    picture.image = orientation.apply(picture.image);
    picture.alpha = orientation.apply(picture.alpha);
    return picture;
}

std::string encode_picture(const fs::path& path, const Picture& picture, const PictureOptions& options,
                           const Warn& warn) {
    const auto format = picture_format(path);
    if (!format) fail(path, "is not a picture's name; end it with .png, .jpg, .tif, .webp, .bmp or .pnm");

    const auto lose = [&](std::string_view what) {
        warn(fmt::format("{}: its format cannot keep {}; .png can", path.string(), what));
    };
    if (picture.image.depth() == CV_16U && !format->deep) lose("16 bits");
    if (!picture.alpha.empty() && !format->alpha) lose("the alpha channel");
    if (!picture.metadata.icc_profile.empty() && !format->metadata) lose("the colour profile");
    if (!picture.metadata.exif.empty() && (!format->metadata || format->encoder == ".tif"sv)) lose("the EXIF data");
    if (is_labelled(picture.metadata.xmp) && !format->metadata) lose("the label that says its pixels are generated");
    if (picture.metadata.png_colour.find("cICP") != std::string::npos && extension_of(path) != ".png") {
        lose("the colour tags");
    }

    const int depth = format->deep ? picture.image.depth() : CV_8U;
    const cv::Mat stored = to_stored(picture, depth, format->alpha && !picture.alpha.empty());
    return encode(path, *format, stored, picture.metadata, options);
}

cv::Mat load_rgb(const fs::path& path) {
    return imaging::converted(read_picture(path, [](const std::string&) {}).image, CV_8UC3);
}

void save_picture(const fs::path& path, const cv::Mat& image, files::Existing existing, bool generated) {
    Picture picture{image.depth() == CV_16U ? image : imaging::converted(image, CV_8UC(image.channels()))};
    if (generated) picture.metadata.xmp = labelled_xmp("");
    files::write_file(path, encode_picture(path, picture, {}, [](const std::string&) {}), existing);
}

}  // namespace unshimmer::media
