#include "lib/media/picture/png_chunks.hpp"

#include <zlib.h>

#include <boost/endian/conversion.hpp>

namespace unshimmer::media {

using namespace std::string_literals;

namespace {

constexpr std::size_t end_of_header = 33;
constexpr std::size_t framing_bytes = 12;  ///< a chunk's length, type and checksum

std::string framed(std::string_view type_and_data) {
    std::string chunk = "size"s.append(type_and_data).append("csum");
    auto* bytes = reinterpret_cast<Bytef*>(chunk.data());
    boost::endian::store_big_u32(bytes, chunk.size() - framing_bytes);
    boost::endian::store_big_u32(bytes + chunk.size() - 4, crc32(0, bytes + 4, type_and_data.size()));
    return chunk;
}

bool is_portable(std::string_view type, std::string_view data) {
    if (type != "tEXt" && type != "zTXt" && type != "iTXt") {
        return std::string_view("cICP cHRM gAMA sRGB mDCV cLLI pHYs").find(type) != std::string_view::npos;
    }
    // The other keywords hold what Exiv2 reads, or copies of it such as "exif:Orientation", which would go stale.
    const std::string_view keyword = data.substr(0, data.find('\0'));
    return keyword != "Description" && !keyword.starts_with("Raw profile") && keyword.find(':') == keyword.npos;
}

}  // namespace

std::string portable_png_chunks(std::string_view file) {
    std::string chunks;
    if (!file.starts_with("\x89PNG")) return chunks;
    for (std::size_t at = end_of_header; at + framing_bytes <= file.size();) {
        const std::size_t length = boost::endian::load_big_u32(reinterpret_cast<const Bytef*>(&file[at]));
        const std::string_view chunk = file.substr(at, length + framing_bytes);
        const std::string_view content = chunk.substr(4, length + 4);
        if (is_portable(content.substr(0, 4), content.substr(4)) && framed(content) == chunk) chunks += chunk;
        at += chunk.size();
    }
    return chunks;
}

std::string png_colour_tags(int primaries, int transfer) {
    return framed("cICP"s + std::string{static_cast<char>(primaries), static_cast<char>(transfer), 0, 1});
}

std::string png_profile_name() {
    return framed(
        "iCCPICC profile\0\0"
        "\x78\x9C\x63\0\0\0\1\0\1"s);
}  // one zero, deflated

void add_png_chunks(std::string& png, std::string_view chunks) { png.insert(end_of_header, chunks); }

}  // namespace unshimmer::media
