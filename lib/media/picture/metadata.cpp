#include "lib/media/picture/metadata.hpp"

#include <algorithm>
#include <array>

namespace unshimmer::media {

using namespace std::string_literals;
using namespace std::string_view_literals;

namespace {

constexpr int width_tag = 256;
constexpr int height_tag = 257;
constexpr int orientation_tag = 274;
constexpr std::size_t tiff_byte = 1, tiff_short = 3, tiff_undefined = 7;
constexpr std::size_t png_signature_bytes = 8;
constexpr std::size_t png_header_end = 33;
constexpr std::size_t jpeg_segment_bytes = 65533;

/// Zero beyond the end, so that a damaged block has no tags.
std::size_t number_at(std::string_view bytes, std::size_t offset, std::size_t width, bool big_endian) {
    if (offset + width > bytes.size()) return 0;
    std::size_t number = 0;
    for (std::size_t i = 0; i < width; ++i) {
        number = number << 8 | static_cast<unsigned char>(bytes[offset + (big_endian ? i : width - 1 - i)]);
    }
    return number;
}

/// The first directory of a TIFF structure: a count, entries of 12 bytes, and the offset of the next directory.
class Directory {
public:
    explicit Directory(std::string_view tiff)
        : tiff_(tiff.starts_with("II*\0"sv) || tiff.starts_with("MM\0*"sv) ? tiff : "") {}

    bool big_endian() const { return tiff_.starts_with('M'); }
    std::size_t number(std::size_t at, std::size_t width) const { return number_at(tiff_, at, width, big_endian()); }
    std::size_t start() const { return number(4, 4); }
    std::size_t link() const { return start() + 2 + 12 * number(start(), 2); }

    /// Where the entry's value, or the offset of a long value, stands.
    std::optional<std::size_t> find(std::size_t tag) const {
        for (std::size_t at = start() + 2; at < link() && at + 12 <= tiff_.size(); at += 12) {
            if (number(at, 2) == tag) return at + 8;
        }
        return std::nullopt;
    }

    /// The value of a tag that has one, of 16 or 32 bits; or 0.
    std::size_t value(std::size_t tag) const {
        const auto at = find(tag);
        return at ? number(*at, number(*at - 6, 2) == tiff_short ? 2 : 4) : 0;
    }

private:
    std::string_view tiff_;
};

std::string jpeg_segment(char marker, const std::string& payload) {
    if (payload.size() > jpeg_segment_bytes) return {};
    const std::size_t length = payload.size() + 2;
    return std::string{'\xFF', marker, static_cast<char>(length >> 8), static_cast<char>(length & 0xFF)} + payload;
}

std::string coded(std::size_t number, std::size_t width, bool big_endian) {
    std::string bytes;
    for (std::size_t i = 0; i < width; ++i) bytes += static_cast<char>(number >> 8 * (big_endian ? width - 1 - i : i));
    return bytes;
}

/// From the frame header, SOF0 to SOF15, among which three markers mean something else.
cv::Size2l jpeg_size(std::string_view jpeg) {
    for (std::size_t at = 2; number_at(jpeg, at, 1, true) == 0xFF;) {
        const std::size_t marker = number_at(jpeg, at + 1, 1, true);
        if (marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
            return cv::Size2l(number_at(jpeg, at + 7, 2, true), number_at(jpeg, at + 5, 2, true));
        }
        at += marker == 0xFF ? 1 : 2 + number_at(jpeg, at + 2, 2, true);
    }
    return {};
}

}  // namespace

cv::Size2l stated_size(std::string_view file) {
    if (file.starts_with("\xFF\xD8")) return jpeg_size(file);
    if (file.starts_with("\x89PNG")) return cv::Size2l(number_at(file, 16, 4, true), number_at(file, 20, 4, true));
    if (file.starts_with("BM") && number_at(file, 14, 4, false) >= 40) {
        const auto side = [&](std::size_t at) {
            return std::llabs(static_cast<std::int32_t>(number_at(file, at, 4, false)));
        };
        return {side(18), side(22)};
    }
    const Directory directory(file);
    return cv::Size2l(directory.value(width_tag), directory.value(height_tag));
}

std::optional<int> tiff_number(std::string_view tiff, int tag) {
    const Directory directory(tiff);
    const auto at = directory.find(tag);
    if (!at) return std::nullopt;
    const bool fits_in_entry = directory.number(*at - 4, 4) <= 2;
    return directory.number(fits_in_entry ? *at : directory.number(*at, 4), 2);
}

void set_tiff_number(std::string& tiff, int tag, char value) {
    const Directory directory(tiff);
    const auto at = directory.find(tag);
    if (at) tiff.replace(*at, 2, directory.big_endian() ? std::string{0, value} : std::string{value, 0});
}

std::string_view tiff_bytes(std::string_view tiff, int tag) {
    const Directory directory(tiff);
    const auto at = directory.find(tag);
    if (!at) return {};
    const std::size_t count = directory.number(*at - 4, 4);
    return tiff.substr(std::min(count > 4 ? directory.number(*at, 4) : *at, tiff.size()), count);
}

bool tiff_has_more_pages(std::string_view tiff) {
    const Directory directory(tiff);
    return directory.number(directory.link(), 4) != 0;
}

Orientation take_orientation(Metadata& metadata) {
    for (const std::string_view name : {"tiff:Orientation=\"", "tiff:Orientation='", "<tiff:Orientation>"}) {
        const std::size_t at = metadata.xmp.find(name);
        if (at != std::string::npos) metadata.xmp.replace(at + name.size(), 1, "1");
    }
    const int code = tiff_number(metadata.exif, orientation_tag).value_or(1);
    if (code == 1) return {};

    set_tiff_number(metadata.exif, orientation_tag, 1);
    // The next directory is the thumbnail, which would now lie on its side.
    if (tiff_has_more_pages(metadata.exif)) metadata.exif.replace(Directory(metadata.exif).link(), 4, 4, '\0');
    return Orientation::from_exif(code);
}

std::string png_colour_chunks(std::string_view png) {
    constexpr std::array kept{"cICP"sv, "cHRM"sv, "gAMA"sv, "mDCV"sv, "cLLI"sv};
    std::string chunks;
    if (!png.starts_with("\x89PNG")) return chunks;
    for (std::size_t at = png_signature_bytes; at + 12 <= png.size();) {
        const std::string_view chunk = png.substr(at, number_at(png, at, 4, true) + 12);
        if (std::ranges::count(kept, chunk.substr(4, 4)) > 0) chunks += chunk;
        at += chunk.size();
    }
    return chunks;
}

void add_colour_to_png(std::string& png, const Metadata& metadata) { png.insert(png_header_end, metadata.png_colour); }

void add_to_tiff(std::string& tiff, const Metadata& metadata) {
    if (metadata.xmp.empty() && metadata.icc_profile.empty()) return;
    const Directory old(tiff);
    const bool big_endian = old.big_endian();
    const auto code = [&](std::size_t number, std::size_t width) { return coded(number, width, big_endian); };
    const auto even_end = [&] { return tiff.append(tiff.size() % 2, '\0').size(); };

    // A longer directory goes at the end. Entries are in order of their tags, and these two are above the encoder's.
    std::string entries = tiff.substr(old.start() + 2, old.link() - old.start() - 2);
    const auto add = [&](int tag, std::size_t type, const std::string& block) {
        if (block.size() <= 4) return;
        entries += code(tag, 2) + code(type, 2) + code(block.size(), 4) + code(even_end(), 4);
        tiff += block;
    };
    add(xmp_tag, tiff_byte, metadata.xmp);
    add(icc_profile_tag, tiff_undefined, metadata.icc_profile);
    const std::string start = code(even_end(), 4);
    tiff.replace(4, 4, start) += code(entries.size() / 12, 2) + entries + code(0, 4);
}

void add_to_jpeg(std::string& jpeg, const Metadata& metadata) {
    std::string segments;
    if (!metadata.exif.empty()) segments += jpeg_segment('\xE1', "Exif\0\0"s + metadata.exif);
    if (!metadata.xmp.empty()) segments += jpeg_segment('\xE1', std::string(jpeg_xmp_prefix) + metadata.xmp);

    constexpr std::size_t part_bytes = jpeg_segment_bytes - 14;
    const std::size_t parts = (metadata.icc_profile.size() + part_bytes - 1) / part_bytes;
    for (std::size_t part = 0; part < parts; ++part) {
        const std::string header = "ICC_PROFILE\0"s + static_cast<char>(part + 1) + static_cast<char>(parts);
        segments += jpeg_segment('\xE2', header + metadata.icc_profile.substr(part * part_bytes, part_bytes));
    }
    jpeg.insert(4 + number_at(jpeg, 4, 2, true), segments);  // after the JFIF segment
}

}  // namespace unshimmer::media
