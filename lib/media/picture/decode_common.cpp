#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <sstream>

#include "lib/imaging/pixels.hpp"
#include "lib/media/limits.hpp"
#include "lib/media/picture/decoders.hpp"
#include "lib/media/picture/embedded.hpp"
#include "lib/media/picture/png_chunks.hpp"

namespace unshimmer::media {

using namespace std::string_view_literals;

namespace {

/// libtiff multiplies the colours by alpha unless the ExtraSamples entry says that they already are, and Exiv2 does not
/// change such an entry.
void call_alpha_multiplied(std::string& tiff) {
    const bool big_endian = tiff.starts_with('M');
    const auto entry = big_endian ? "\x01\x52\0\3\0\0\0\1\0\2"sv : "\x52\x01\3\0\1\0\0\0\2"sv;
    if (const std::size_t at = tiff.find(entry); at != std::string::npos) tiff[at + entry.size() - 1] = 1;
}

/// The MAXVAL of a PGM, PPM or PAM file.
int netpbm_white(std::string_view file) {
    std::istringstream header{std::string(file.substr(0, 1 << 16))};
    std::string previous;
    int count = 0;
    for (std::string word; header >> word;) {
        if (word.find('#') != std::string::npos) header.ignore(1 << 16, '\n');
        if (word.starts_with('#')) continue;
        if (file[1] == '7' ? previous == "MAXVAL" : ++count == 4)
            return static_cast<int>(std::strtol(word.c_str(), nullptr, 10));
        previous = word;
    }
    return 0;
}

/// The value of white in the formats that OpenCV leaves unscaled, or else 0.
int unscaled_white(std::string_view file, int depth) {
    const auto magic = file.substr(0, 2);
    if (magic == "P5" || magic == "P6" || magic == "P7") return netpbm_white(file);
    if (magic == "P2" || magic == "P3") return depth == CV_16U ? netpbm_white(file) : 0;

    constexpr auto jpeg_2000_stream = "\xFF\x4F\xFF\x51"sv;
    if (!file.starts_with("\0\0\0\x0CjP  "sv) && !file.starts_with(jpeg_2000_stream)) return 0;
    const std::size_t stream = file.find(jpeg_2000_stream);
    const int bits = stream < file.size() - 42 ? file[stream + 42] + 1 : 0;  // Ssiz, in ITU-T T.800, A.5.1
    return bits > 0 && bits < 16 ? (1 << bits) - 1 : 0;
}

[[noreturn]] void refuse_raw(const std::filesystem::path& path) {
    fail(path, "is camera raw, which is not read; develop it to TIFF or PNG first, with darktable or RawTherapee");
}

}  // namespace

bool has_raw_extension(const std::filesystem::path& path) {
    constexpr std::string_view extensions =
        ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .iiq .kdc .mef .mos .mrw .nef .nrw .orf .pef .raf .rw2 .rwl .sr2 .srf "
        ".srw .x3f ";
    return extension_in(path, extensions);
}

Decoded decode_common(const std::filesystem::path& path, std::string& file) {
    Header header = read_header(file);
    const bool is_tiff = file.starts_with("II") || file.starts_with("MM");
    if (header.camera_raw || (is_tiff && has_raw_extension(path))) refuse_raw(path);
    check_size(path, header.size.width, header.size.height);
    // libtiff turns 8-bit CMYK into opaque RGBA, and no other kind.
    if (header.cmyk && header.bits != 8) fail(path, "is CMYK of more than 8 bits; save it as RGB");
    if (header.straight_alpha) call_alpha_multiplied(file);

    cv::Mat pixels;
    try {
        pixels = cv::imdecode(cv::Mat(1, static_cast<int>(file.size()), CV_8U, file.data()), cv::IMREAD_UNCHANGED);
    } catch (const cv::Exception& error) {
        fail(path, fmt::format("cannot decode it ({})", error.err));
    }
    if (pixels.empty() && has_raw_extension(path)) refuse_raw(path);
    if (pixels.empty()) fail(path, "is cut short, damaged, or not a picture in a format such as JPEG, PNG or TIFF");
    check_size(path, pixels.cols, pixels.rows);
    const int depth = pixels.depth();
    if (depth != CV_8U && depth != CV_16U)
        fail(path, "its samples are signed or floating-point; save it with 8 or 16 bits");

    if (const int white = unscaled_white(file, depth); white > 0)
        pixels.convertTo(pixels, depth, imaging::white_of(depth) / white);
    if (pixels.channels() > 2 && !file.starts_with("P7")) {  // OpenCV gives PAM alone with red first
        cv::cvtColor(pixels, pixels, pixels.channels() == 4 && !header.cmyk ? cv::COLOR_BGRA2RGBA : cv::COLOR_BGR2RGB);
    }
    if (is_tiff && header.size.empty()) header.metadata.lost.insert("any metadata, which is not read from BigTIFF");
    header.metadata.png_chunks = portable_png_chunks(file);
    return {header.turn.apply(pixels), std::move(header.metadata), header.more_pages};
}

}  // namespace unshimmer::media
