#include <fitsio.h>
#include <fmt/format.h>

#include <memory>
#include <opencv2/core.hpp>

#include "lib/media/limits.hpp"
#include "lib/media/picture/decoders.hpp"

// Each CFITSIO call does nothing once `status` holds an error, so one check serves several calls.
namespace unshimmer::media {

namespace {

struct CloseFits {
    void operator()(fitsfile* fits) const {
        int status = 0;
        fits_close_file(fits, &status);
    }
};

/// Moves on to the first unit that holds a picture, from this one on.
bool find_picture(fitsfile* fits, int& status) {
    for (; status == 0; fits_movrel_hdu(fits, 1, nullptr, &status)) {
        int kind = 0, axes = 0;
        fits_get_hdu_type(fits, &kind, &status);
        if (kind == IMAGE_HDU) fits_get_img_dim(fits, &axes, &status);
        if (axes >= 2) return true;
    }
    return false;
}

bool has_another_picture(fitsfile* fits) {
    int status = 0;
    fits_movrel_hdu(fits, 1, nullptr, &status);
    return find_picture(fits, status);
}

bool starts_at_the_top(fitsfile* fits) {
    char order[FLEN_VALUE] = "";
    int status = 0;
    fits_read_key(fits, TSTRING, "ROWORDER", order, nullptr, &status);
    return order == std::string_view("TOP-DOWN");
}

/// FITS states no white. Counts stay as they are, so that the frames of a sequence match, and are shifted or scaled
/// only if they would be clipped. Floats of about 0 to 1 are shares of white.
cv::Mat quantised(const cv::Mat& values, int type) {
    double low = 0, high = 0;
    cv::minMaxIdx(values.reshape(1), &low, &high);
    const double black = std::min(low, 0.0), span = high - black;
    const double usual_white = type == BYTE_IMG ? 255 : type < 0 && span < 2 ? 1 : 65535;
    const double scale = (type == BYTE_IMG ? 255 : 65535) / std::max(usual_white, span);
    cv::Mat pixels;
    values.convertTo(pixels, type == BYTE_IMG ? CV_8U : CV_16U, scale, -black * scale);
    return pixels;
}

}  // namespace

Decoded decode_fits(const std::filesystem::path& path, std::string& file) {
    int status = 0;
    const auto check = [&] {
        if (status == 0) return;
        char cause[FLEN_STATUS] = "";
        fits_get_errstatus(status, cause);
        fail(path, fmt::format("is FITS that is cut short, is damaged or has no picture ({})", cause));
    };
    void* data = file.data();
    std::size_t size = file.size();
    fitsfile* fits = nullptr;
    fits_open_memfile(&fits, "picture", READONLY, &data, &size, 0, nullptr, &status);
    const std::unique_ptr<fitsfile, CloseFits> owner(fits);
    find_picture(fits, status);

    int type = 0;
    LONGLONG sides[3] = {1, 1, 1};
    fits_get_img_equivtype(fits, &type, &status);
    fits_get_img_sizell(fits, 3, sides, &status);
    check();
    if (std::ranges::min(sides) < 1) fail(path, "is FITS with an empty picture");
    check_size(path, sides[0], sides[1]);

    std::vector<cv::Mat> planes(sides[2] == 3 ? 3 : 1);
    LONGLONG first = 1;
    for (cv::Mat& plane : planes) {
        plane.create(static_cast<int>(sides[1]), static_cast<int>(sides[0]), CV_32F);
        float blank = std::numeric_limits<float>::min();  // as good as 0, which would turn the check for blanks off
        int any_blank = 0;
        fits_read_img(fits, TFLOAT, first, sides[0] * sides[1], &blank, plane.data, &any_blank, &status);
        first += sides[0] * sides[1];
    }
    check();
    cv::Mat values;
    cv::merge(planes, values);
    return {.pixels = Orientation{.mirror_y = !starts_at_the_top(fits)}.apply(quantised(values, type)),
            .metadata = {.lost = {"the FITS header"}},
            .more_pages = sides[2] > std::ssize(planes) || has_another_picture(fits)};
}

bool is_fits_clip(const std::filesystem::path& path) {
    int status = 0;
    fitsfile* fits = nullptr;
    fits_open_diskfile(&fits, std::filesystem::absolute(path).c_str(), READONLY, &status);
    const std::unique_ptr<fitsfile, CloseFits> owner(fits);
    return find_picture(fits, status) && has_another_picture(fits);
}

}  // namespace unshimmer::media
