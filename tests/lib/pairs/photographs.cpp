#include "tests/lib/pairs/photographs.hpp"

#include <fmt/ranges.h>

#include <opencv2/imgproc.hpp>

#include "lib/imaging/warp.hpp"
#include "lib/media/picture/picture.hpp"
#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::test {

namespace fs = std::filesystem;

fs::path write_crops(const fs::path& folder, int count, int side) {
    const cv::Mat face = portrait_crop(side);
    for (int i = 0; i < count; ++i)
        media::save_picture(folder / fmt::format("{}.png", i), face * (1 - 0.5 * i / count), files::Existing::refuse);
    return folder;
}

fs::path write_photographs(const fs::path& folder, int count) {
    const cv::Mat whole = portrait();
    const cv::Point2f centre(224, 120), middle(128, 128);
    std::vector<std::string> entries;
    for (int i = 0; i < count; ++i) {
        const cv::Matx23d move = imaging::compose(imaging::shifting(middle - centre),
                                                  cv::getRotationMatrix2D_(centre, 20.0 * i / count - 10, 1));
        media::save_picture(folder / fmt::format("{}.png", i), imaging::warp(whole, move, {256, 256}),
                            files::Existing::refuse);
        std::vector<float> row{middle.x - 45, middle.y - 55, 90, 110};
        for (const cv::Point2f point : imaging::transformed(move, portrait_landmarks()))
            row.insert(row.end(), {point.x, point.y});
        entries.push_back(fmt::format(R"("{}.png": [{}])", i, row));
    }
    files::write_file(folder / "faces.json", fmt::format("{{{}}}", fmt::join(entries, ",\n")), files::Existing::refuse);
    return folder;
}

}  // namespace unshimmer::test
