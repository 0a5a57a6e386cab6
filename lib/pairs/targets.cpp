#include "lib/pairs/targets.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace unshimmer::pairs {
namespace {

namespace target = train::target;

struct Level {
    int stride;
    float least_px, most_px;  ///< the sizes of face that it learns
};

constexpr std::array levels{Level{8, 0, 44}, Level{16, 28, 100}, Level{32, 72, 1e9}};
constexpr float least_taught_px = 10;

void describe(std::span<const Label> labels, const Level& level, cv::Point2f corner, float* cell) {
    const auto stride = static_cast<float>(level.stride);
    const auto from_corner = [&](cv::Point2f point) { return point / stride - corner; };
    const auto away = [&](const Label& label) {
        const cv::Point2f offset = from_corner(imaging::centre_of(label.face.box)) - cv::Point2f(0.5, 0.5);
        const float reach = std::max(face::size_of(label.face.box) / stride / 4, 0.7F);
        return std::max(std::abs(offset.x), std::abs(offset.y)) / reach;
    };
    const auto put = [&](std::size_t column, cv::Point2f pair) { cell[column] = pair.x, cell[column + 1] = pair.y; };

    const Label& nearest = *std::ranges::min_element(labels, {}, away);
    const cv::Rect2f& box = nearest.face.box;
    const float size = face::size_of(box);
    put(target::centre, from_corner(imaging::centre_of(box)));
    put(target::log_size, {std::log(box.width / stride + 1e-3F), std::log(box.height / stride + 1e-3F)});
    for (std::size_t i = 0; i < nearest.face.landmarks.size(); ++i)
        put(target::landmarks + 2 * i, from_corner(nearest.face.landmarks.at(i)));
    cell[target::face_size] = size / stride;
    cell[target::landmarks_known] = nearest.has_landmarks ? 1 : 0;
    if (away(nearest) < 1 && nearest.is_sure() && size > std::max(level.least_px, least_taught_px) &&
        size < level.most_px) {
        cell[target::verdict] = 1;
    } else if (away(nearest) < 1.3F && size > level.least_px * 0.8F && size < level.most_px * 1.2F) {
        cell[target::verdict] = -1;
    }
}

}  // namespace

cv::Mat1f cell_targets(std::span<const Label> labels, int side) {
    cv::Mat1f targets;
    for (const Level& level : levels) {
        const int across = side / level.stride;
        cv::Mat1f cells(across * across, target::columns, 0.0F);
        for (int i = 0; i < cells.rows && !labels.empty(); ++i)
            describe(labels, level, cv::Point(i % across, i / across), cells[i]);
        targets.push_back(cells);
    }
    return targets;
}

}  // namespace unshimmer::pairs
