#include "lib/face/tiles.hpp"

#include <algorithm>
#include <array>

namespace unshimmer::face {

namespace {

/// A face that is too large to lie whole in this overlap is found in a smaller copy of the picture.
constexpr int overlap_px = 64;

/// What a call costs beside its pixels.
constexpr int call_cost_px = 8000;

/// Each wastes little on some common size. 512 x 288 holds a quarter of 1080p, and four of 992 x 576 the whole of it;
/// one of 1344 x 768 holds 720p, and nine hold 4K.
const std::array<cv::Size, 7> shapes{
    {small_tile, {256, 256}, {512, 288}, {512, 512}, {640, 480}, {992, 576}, {1344, 768}}};

struct Span {
    int start;
    float core_start, core_end;
};

/// Evenly spaced tiles along one axis. A lone tile is centred, so a tightly cropped face has room on every side.
std::vector<Span> spans_of(int length, int tile) {
    const int spare = length - tile, stride = tile - overlap_px;
    const int count = 1 + std::max(0, spare + stride - 1) / stride;
    const auto start = [&](int i) { return count == 1 ? spare / 2 : int(std::int64_t{spare} * i / (count - 1)); };
    const auto border = [&](int i) -> float {
        return i == 0 ? -tile : i == count ? length + tile : (start(i - 1) + tile + start(i)) / 2;
    };
    std::vector<Span> spans;
    spans.reserve(count);
    for (int i = 0; i < count; ++i) spans.push_back({start(i), border(i), border(i + 1)});
    return spans;
}

}  // namespace

std::vector<Tile> tiles_of(cv::Size picture) {
    const auto cost = [&](cv::Size shape) {
        return spans_of(picture.width, shape.width).size() * spans_of(picture.height, shape.height).size() *
               (shape.area() + call_cost_px);
    };
    const cv::Size shape = std::ranges::min(shapes, {}, cost);

    std::vector<Tile> tiles;
    for (const Span& row : spans_of(picture.height, shape.height)) {
        for (const Span& column : spans_of(picture.width, shape.width)) {
            tiles.push_back(
                {{{column.start, row.start}, shape},
                 {cv::Point2f(column.core_start, row.core_start), cv::Point2f(column.core_end, row.core_end)}});
        }
    }
    return tiles;
}

bool is_quick_to_search(cv::Size picture) {
    const std::vector<Tile> tiles = tiles_of(picture);
    return tiles.front().area.area() * tiles.size() <= 2U * small_tile.area();
}

}  // namespace unshimmer::face
