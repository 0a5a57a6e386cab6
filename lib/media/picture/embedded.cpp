#include "lib/media/picture/embedded.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exiv2/error.hpp>
#include <exiv2/image.hpp>
#include <mutex>

#include "lib/media/picture/label.hpp"
#include "lib/media/picture/png_chunks.hpp"
#include "lib/media/picture/xmp.hpp"

/// Each plugin has its own copy of this file, and all share one Exiv2. The loader makes one object of an exported
/// inline variable.
extern "C" {
[[gnu::visibility("default")]] inline std::mutex unshimmer_exiv2_mutex;
}

namespace unshimmer::media {

using Exiv2::ExifData;
using Exiv2::Exifdatum;
using Exiv2::ImageType;

namespace {

constexpr std::size_t most_jpeg_xmp_bytes = 65502;
constexpr int photometric_cmyk = 5, photometric_mosaic = 32803, photometric_linear_raw = 34892;
constexpr int unassociated_alpha = 2;
constexpr int unit_inch = 2, unit_centimetre = 3;

/// Held for every use of Exiv2, whose XMP parser and log are global. Meanwhile its errors are noted, not printed.
class Exiv2Lock {
public:
    Exiv2Lock() {
        heard_error = false;
        Exiv2::LogMsg::setHandler([](int level, const char*) { heard_error |= level == Exiv2::LogMsg::error; });
    }
    ~Exiv2Lock() { Exiv2::LogMsg::setHandler(usual_handler_); }

    static inline bool heard_error = false;

private:
    std::scoped_lock<std::mutex> lock_{unshimmer_exiv2_mutex};
    Exiv2::LogMsg::Handler usual_handler_ = Exiv2::LogMsg::handler();
};

const Exiv2::byte* bytes_of(std::string_view text) { return reinterpret_cast<const Exiv2::byte*>(text.data()); }
std::string text_of(const Exiv2::DataBuf& block) { return {block.cbegin(), block.cend()}; }

bool is_one_of(const auto& value, std::initializer_list<std::decay_t<decltype(value)>> values) {
    return std::ranges::count(values, value) > 0;
}

double number(const ExifData& exif, const char* key, double otherwise = 0) {
    const auto tag = exif.findKey(Exiv2::ExifKey(key));
    return tag == exif.end() || tag->count() == 0 ? otherwise : tag->toFloat();
}

Orientation orientation_of(const ExifData& exif) {
    return Orientation::from_exif(cv::saturate_cast<int>(number(exif, "Exif.Image.Orientation")));
}

bool erase_tags(ExifData& exif, bool (*unwanted)(const Exifdatum&)) {
    const std::size_t before = exif.count();
    for (auto tag = exif.begin(); tag != exif.end();) tag = unwanted(*tag) ? exif.erase(tag) : std::next(tag);
    return exif.count() < before;
}

/// Whether a tag says how its own file stores the pixels, or wraps metadata of another kind.
bool is_layout(const Exifdatum& tag) {
    if (tag.groupName() != "Image") return false;
    const std::string name = tag.tagName();
    const std::string section = Exiv2::ExifTags::sectionName(Exiv2::ExifKey(tag.tag(), "Image"));
    if (is_one_of(section, {"ImageStructure", "RecordingOffset"})) {
        return !is_one_of(name, {"Orientation", "XResolution", "YResolution", "ResolutionUnit", "YCbCrPositioning",
                                 "DocumentName", "PageName"});
    }
    return is_one_of(name, {"ColorMap", "XMLPacket", "IPTCNAA", "InterColorProfile", "ImageResources", "0x935c"});
}

bool is_preview(const Exifdatum& tag) {
    return tag.key().find("Thumbnail") != std::string::npos || tag.key().find("Preview") != std::string::npos;
}

/// ImageJ, OME and tifffile describe a file's pages here, and would look for them in any file that had it.
bool is_stack_description(const Exifdatum& tag) {
    if (tag.key() != "Exif.Image.ImageDescription") return false;
    const std::string text = tag.toString();
    return text.starts_with("ImageJ=") || text.starts_with(R"({"shape")") || text.find("<OME") != std::string::npos;
}

bool is_pixel_position(const Exifdatum& tag) { return is_one_of(tag.tagName(), {"SubjectArea", "SubjectLocation"}); }

void store_exif(Metadata& metadata, ExifData& exif, Exiv2::ByteOrder order) {
    erase_tags(exif, is_layout);
    if (erase_tags(exif, is_preview)) metadata.lost.insert("the thumbnail");
    if (erase_tags(exif, is_stack_description)) metadata.lost.insert("the description of its pages");
    // Exiv2 leaves out large tags until the rest fits in a JPEG file.
    const auto large = [&] { return std::ranges::count_if(exif, [](const auto& tag) { return tag.size() > 4096; }); };
    const auto large_before = large();
    Exiv2::Blob block;
    if (!exif.empty()) Exiv2::ExifParser::encode(block, order == Exiv2::bigEndian ? order : Exiv2::littleEndian, exif);
    if (large() < large_before) metadata.lost.insert("the largest EXIF tags");
    metadata.exif.assign(block.begin(), block.end());
}

Exiv2::ByteOrder load_exif(ExifData& exif, const Metadata& metadata) {
    if (metadata.exif.empty()) return Exiv2::littleEndian;
    return Exiv2::ExifParser::decode(exif, bytes_of(metadata.exif), metadata.exif.size());
}

/// Most camera raw is TIFF whose first picture is a preview, with the sensor's values in another directory.
bool is_raw_tiff(const Exiv2::Image& image) {
    const auto is_sensor_data = [](const Exifdatum& tag) {
        return tag.tagName() == "PhotometricInterpretation" && tag.count() > 0 &&
               is_one_of(tag.toInt64(), {photometric_mosaic, photometric_linear_raw});
    };
    return image.mimeType() != "image/tiff" || std::ranges::any_of(image.exifData(), is_sensor_data) ||
           number(image.exifData(), "Exif.Image.NewSubfileType") == 1;
}

void read_tiff_layout(Exiv2::Image& image, Header& header) {
    ExifData& exif = image.exifData();
    header.camera_raw = is_raw_tiff(image);
    header.cmyk = number(exif, "Exif.Image.PhotometricInterpretation") == photometric_cmyk;
    header.straight_alpha = number(exif, "Exif.Image.ExtraSamples") == unassociated_alpha;
    header.bits = cv::saturate_cast<int>(number(exif, "Exif.Image.BitsPerSample"));
    // Exiv2 calls the second directory a thumbnail, as it is in EXIF.
    header.more_pages = erase_tags(exif, [](const Exifdatum& tag) { return tag.groupName() == "Thumbnail"; });
}

void take_metadata(Exiv2::Image& image, Metadata& metadata) {
    image.writeXmpFromPacket(true);  // or asking for the packet would rewrite it
    metadata.xmp = image.xmpPacket().empty() ? image.xmpData().xmpPacket() : image.xmpPacket();
    metadata.icc_profile = text_of(image.iccProfile());
    metadata.comment = image.comment();
    metadata.iptc = text_of(Exiv2::IptcParser::encode(image.iptcData()));
    store_exif(metadata, image.exifData(), image.byteOrder());
}

bool is_valid_xmp(const std::string& packet) {
    try {
        Exiv2::XmpData parsed;
        return Exiv2::XmpParser::decode(parsed, packet) == 0;
    } catch (const std::exception&) {
        return false;
    }
}

/// A reader skips the whole of a packet that is invalid, and JPEG has one segment for it. The label survives both.
void make_xmp_fit(Metadata& metadata, ImageType type) {
    const bool labelled = is_labelled(metadata.xmp);
    const auto replace = [&](const std::string& packet) { metadata.xmp = labelled ? labelled_xmp(packet) : packet; };
    const auto too_long = [&] { return type == ImageType::jpeg && metadata.xmp.size() > most_jpeg_xmp_bytes; };
    if (too_long() && is_valid_xmp(metadata.xmp)) {
        Xmp xmp(metadata.xmp);
        const auto names = xmp.shrink_to(most_jpeg_xmp_bytes - labelled_xmp("").size());
        if (!names.empty()) {
            metadata.lost.insert(fmt::format("the XMP that is too long for JPEG ({}{})", names.front(),
                                             names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : ""));
        }
        replace(xmp.packet());
    }
    if (too_long() || !is_valid_xmp(metadata.xmp)) {
        metadata.lost.insert("the damaged XMP");
        replace("");
    }
}

std::string with_metadata(std::string file, Metadata& metadata) {
    if (file.starts_with("\x89PNG") && !metadata.icc_profile.empty()) add_png_chunks(file, png_profile_name());
    const auto image = Exiv2::ImageFactory::open(bytes_of(file), file.size());
    image->readMetadata();
    const auto fits = [&](const std::string& block, Exiv2::MetadataId kind, const char* what) {
        const bool writable = (image->checkMode(kind) & Exiv2::amWrite) != 0;
        if (!block.empty() && !writable) metadata.lost.insert(what);
        return !block.empty() && writable;
    };
    ExifData exif;
    image->setByteOrder(load_exif(exif, metadata));
    for (const Exifdatum& tag : exif) image->exifData().add(tag);
    if (fits(metadata.comment, Exiv2::mdComment, "the comment")) image->setComment(metadata.comment);
    if (fits(metadata.iptc, Exiv2::mdIptc, "the IPTC data")) {
        Exiv2::IptcParser::decode(image->iptcData(), bytes_of(metadata.iptc), metadata.iptc.size());
    }
    if (!metadata.icc_profile.empty()) {
        image->setIccProfile({bytes_of(metadata.icc_profile), metadata.icc_profile.size()}, false);
    }
    image->setXmpPacket(metadata.xmp);
    image->writeXmpFromPacket(true);
    image->writeMetadata();
    image->io().seek(0, Exiv2::BasicIo::beg);
    return text_of(image->io().read(image->io().size()));
}

}  // namespace

Header read_header(std::string_view file) {
    const Exiv2Lock lock;
    Header header;
    const auto attempt = [&](const auto& step) {
        try {
            step();
        } catch (const std::exception&) {
            Exiv2Lock::heard_error = true;
        }
    };
    using enum ImageType;
    ImageType type = none;
    attempt([&] { type = Exiv2::ImageFactory::getType(bytes_of(file), file.size()); });
    header.camera_raw =
        is_one_of(type, {cr2, crw, mrw, orf, raf, rw2}) || (type == bmff && file.substr(8, 4) == "crx ");
    if (header.camera_raw || !is_one_of(type, {jpeg, png, tiff, webp, bmp, jp2, bmff})) return header;

    attempt([&] {
        const auto image = Exiv2::ImageFactory::open(bytes_of(file), file.size());
        attempt([&] { image->readMetadata(); });  // what came before a fault still counts
        // A BMP file that starts with its top row has a negative height.
        header.size = {image->pixelWidth(), std::llabs(static_cast<std::int32_t>(image->pixelHeight()))};
        if (type == bmp && file.at(14) == 12) header.size = {};  // OS/2's short header, which Exiv2 misreads
        if (type == tiff) read_tiff_layout(*image, header);
        if (is_one_of(type, {jpeg, png, webp})) header.turn = orientation_of(image->exifData());
        take_metadata(*image, header.metadata);
    });
    if (Exiv2Lock::heard_error) header.metadata.lost.insert("the damaged metadata");
    return header;
}

Orientation restate_exif(Metadata& metadata, cv::Size size, bool resized) {
    if (metadata.exif.empty()) return {};
    const Exiv2Lock lock;
    Orientation stated;
    try {
        ExifData exif;
        const Exiv2::ByteOrder order = load_exif(exif, metadata);
        stated = orientation_of(exif);
        for (Exifdatum& tag : exif) {
            if (tag.key() == "Exif.Image.Orientation") tag = std::uint16_t{1};
            if (tag.key() == "Exif.Photo.PixelXDimension") tag = static_cast<std::uint32_t>(size.width);
            if (tag.key() == "Exif.Photo.PixelYDimension") tag = static_cast<std::uint32_t>(size.height);
        }
        if ((resized || stated != Orientation{}) && erase_tags(exif, is_pixel_position)) {
            metadata.lost.insert("the subject's position");
        }
        store_exif(metadata, exif, order);
    } catch (const std::exception&) {
        metadata.exif.clear();
        metadata.lost.insert("the damaged metadata");
    }
    return stated;
}

std::optional<cv::Point> pixels_per_inch(const Metadata& metadata) {
    const Exiv2Lock lock;
    ExifData exif;
    load_exif(exif, metadata);
    const double unit = number(exif, "Exif.Image.ResolutionUnit", unit_inch);
    const cv::Point density =
        cv::Point2d(number(exif, "Exif.Image.XResolution"), number(exif, "Exif.Image.YResolution")) *
        (unit == unit_centimetre ? 2.54 : unit == unit_inch);
    return density.x > 0 && density.y > 0 ? std::optional(density) : std::nullopt;
}

void embed(std::string& file, Metadata& metadata) {
    const auto all_blocks = {&metadata.exif, &metadata.xmp, &metadata.icc_profile, &metadata.iptc, &metadata.comment};
    if (std::ranges::all_of(all_blocks, &std::string::empty)) return;
    const Exiv2Lock lock;
    make_xmp_fit(metadata, Exiv2::ImageFactory::getType(bytes_of(file), file.size()));

    // Exiv2 does not say which block it could not write, so they are given up one by one, the least useful first.
    const std::pair<std::string*, const char*> expendable[] = {{&metadata.comment, "the comment"},
                                                               {&metadata.iptc, "the IPTC data"},
                                                               {&metadata.exif, "the EXIF data"},
                                                               {&metadata.icc_profile, "the colour profile"}};
    for (const auto& [block, what] : expendable) {
        if (block->empty()) continue;
        try {
            file = with_metadata(file, metadata);
            return;
        } catch (const std::exception&) {
            block->clear();
            metadata.lost.insert(what);
        }
    }
    file = with_metadata(file, metadata);
}

}  // namespace unshimmer::media
