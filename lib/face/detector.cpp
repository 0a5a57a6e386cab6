#include "lib/face/detector.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "lib/face/crop.hpp"
#include "lib/face/tiles.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"

namespace unshimmer::face {

using namespace imaging;

namespace {

/// The network knows faces up to 170 px, so copies of a quarter the size are searched until one would fit in that.
constexpr int largest_face_px = 150;

/// The size at which a face is sought near its known place. The tile then allows it to move by more than its size.
/// A smaller one is not enlarged, which would make any blob look like a blurred face.
constexpr double near_face_px = 40;

/// Anything weaker is not worth a second look.
constexpr float least_candidate_score = 0.35F;

const cv::Scalar mid_grey = cv::Scalar::all(128);

/// A picture as the network learned them.
cv::Mat exposed(const cv::Mat& picture) {
    const double gain = exposure_gain(picture);
    if (gain == 1) return converted(picture, CV_8UC3);
    cv::Mat lifted;
    picture.convertTo(lifted, CV_8U, gain * 255 / white_of(picture.depth()));
    return converted(lifted, CV_8UC3);
}

/// An area of a picture, which is mid-grey past the picture's edge.
cv::Mat padded(const cv::Mat& picture, const cv::Rect& area) {
    const cv::Rect inside = area & cv::Rect({}, picture.size());
    if (inside == area) return picture(area);
    cv::Mat tile(area.size(), picture.type(), mid_grey);
    picture(inside).copyTo(tile(inside - area.tl()));
    return tile;
}

/// Each pixel is the mean of four. Of all ways to shrink, OpenCV does this one by far the fastest.
cv::Mat halved(const cv::Mat& picture) {
    const cv::Size half = picture.size() / 2;
    return resample(picture(cv::Rect({}, half * 2)), half);
}

/// From a halved picture to the one that it was made of.
const cv::Matx23d doubling = resizing({1, 1}, {2, 2});

/// What the network sees of a placement, which is mid-grey past the picture's edge. It is rougher than `warp` would
/// make it and several times as quick, and the network finds the same faces in it.
cv::Mat view_of(const cv::Mat& picture, const Placement& placement) {
    constexpr double least_scale = 0.6;  // at which interpolation alone hardly aliases
    const cv::Rect used = source_of(picture.size(), placement.transform, placement.size);
    cv::Mat source = picture(used);
    cv::Matx23d rest = compose(placement.transform, shifting(used.tl()));
    for (; scale_of(rest) < least_scale && std::min(source.rows, source.cols) > 1; rest = compose(rest, doubling)) {
        source = halved(source);
    }
    cv::Mat view;
    cv::warpAffine(exposed(source), view, rest, placement.size, cv::INTER_LINEAR, cv::BORDER_CONSTANT, mid_grey);
    return view;
}

/// Drops what lies within a surer face: the eye of a huge one can look like a face itself.
std::vector<Detection> without_parts(const std::vector<Detection>& best_first) {
    std::vector<Detection> faces;
    for (const Detection& face : best_first) {
        const auto holds_it = [&](const Detection& surer) {
            return (surer.box & face.box).area() > 0.8F * face.box.area();
        };
        if (std::ranges::none_of(faces, holds_it)) faces.push_back(face);
    }
    return faces;
}

}  // namespace

std::vector<Detection> Detector::find(const cv::Mat& picture, double pixel_aspect) const {
    const cv::Size square(cvRound(picture.cols * std::max(pixel_aspect, 1.0)),
                          cvRound(picture.rows / std::min(pixel_aspect, 1.0)));
    std::vector<Detection> candidates;
    cv::Mat level = resample(exposed(picture), square);
    cv::Matx23d to_picture = resizing(square, picture.size());
    while (true) {
        for (const Detection& face : scan_tiles(level)) candidates.push_back(mapped(to_picture, face));
        if (std::min(level.rows, level.cols) <= largest_face_px) break;
        level = halved(halved(level));
        to_picture = compose(to_picture, compose(doubling, doubling));
    }
    return confirmed(picture, std::move(candidates), pixel_aspect);
}

std::vector<Detection> Detector::find_in(const cv::Mat& picture, const cv::Rect& region, double pixel_aspect) const {
    const cv::Rect seen = pixels_under(region, largest_face_px / 2) & cv::Rect({}, picture.size());
    std::vector<Detection> faces = find(picture(seen), pixel_aspect);
    if (region.size() == picture.size()) return faces;
    for (Detection& face : faces) face = mapped(shifting(seen.tl()), face);
    return centred_in(region, std::move(faces));
}

std::vector<Detection> Detector::find_near(const cv::Mat& picture, const std::vector<cv::Rect2f>& boxes,
                                           double pixel_aspect) const {
    std::vector<Detection> candidates;
    for (const cv::Rect2f& box : boxes) {
        const double own_px = size_of(box) * std::sqrt(pixel_aspect), sought_px = std::min(own_px, near_face_px);
        const double scale = sought_px / own_px;
        const cv::Matx23d to_tile =
            compose({scale * pixel_aspect, 0, small_tile.width / 2.0, 0, scale, small_tile.height / 2.0},
                    shifting(-centre_of(box)));
        for (const Detection& cell : scan_(view_of(picture, {to_tile, small_tile}))) {
            const double growth = size_of(cell.box) / sought_px;
            if (growth > 0.6 && growth < 1.7) candidates.push_back(mapped(inverse(to_tile), cell));
        }
    }
    return confirmed(picture, std::move(candidates), pixel_aspect);
}

std::optional<Detection> Detector::refined(const cv::Mat& picture, const Landmarks& landmarks,
                                           double pixel_aspect) const {
    const int side = small_tile.height;
    const Placement placement = place_face(landmarks, pixel_aspect, side);
    const cv::Mat upright = view_of(picture, placement);
    cv::Mat mirror, both;
    cv::flip(upright, mirror, 1);
    cv::hconcat(upright, mirror, both);

    std::vector<Detection> cells = scan_(both);
    for (Detection& cell : cells) {
        if (centre_of(cell.box).x > side) cell = mirrored(cell, both.cols);
    }
    for (const Detection& face : merged(std::move(cells))) {
        if (is_same_face(face.box, template_box(side))) return mapped(inverse(placement.transform), face);
    }
    return {};
}

float Detector::second_opinion(const cv::Mat& crop) const {
    struct View {
        double zoom, degrees;
    };
    constexpr std::array views{View{1, 0}, View{1, 15}, View{1.3, 0}, View{1, -15}};
    const int side = small_tile.height;
    const cv::Size size(side, side);
    const cv::Rect2f box = template_box(side);
    float sum = 0;
    for (std::size_t first = 0; first < views.size(); first += 2) {
        std::array<cv::Mat, 2> halves;
        std::array<cv::Rect2f, 2> expected;
        for (std::size_t half = 0; half < halves.size(); ++half) {
            const View& view = views.at(first + half);
            const cv::Matx23d turning = cv::getRotationMatrix2D_(centre_of(box), view.degrees, view.zoom);
            halves.at(half) = view_of(crop, {compose(turning, resizing(crop.size(), size)), size});
            expected.at(half) = mapped(turning, {box}).box + cv::Point2f(half * side, 0);
        }
        cv::Mat both;
        cv::hconcat(halves, both);
        const std::vector<Detection> faces = merged(scan_(both));
        for (const cv::Rect2f& place : expected) {
            const auto best =
                std::ranges::find_if(faces, [&](const Detection& face) { return is_same_face(face.box, place); });
            if (best != faces.end()) sum += best->score;
        }
    }
    return sum / views.size();
}

std::vector<Detection> Detector::scan_tiles(const cv::Mat& picture) const {
    std::vector<Detection> cells;
    for (const Tile& tile : tiles_of(picture.size())) {
        for (const Detection& cell : scan_(padded(picture, tile.area))) {
            const Detection placed = mapped(shifting(tile.area.tl()), cell);
            if (tile.core.contains(centre_of(placed.box))) cells.push_back(placed);
        }
    }
    return cells;
}

std::vector<Detection> Detector::confirmed(const cv::Mat& picture, std::vector<Detection> candidates,
                                           double pixel_aspect) const {
    std::vector<Detection> faces;
    for (const Detection& candidate : merged(std::move(candidates))) {
        if (candidate.score < least_candidate_score) break;
        if (!extent_of(picture.size()).contains(centre_of(candidate.box))) continue;
        const std::optional<Detection> again = refined(picture, candidate.landmarks, pixel_aspect);
        faces.push_back(again.value_or(candidate));
        faces.back().score = (candidate.score + (again ? again->score : 0)) / 2;
    }
    return without_parts(merged(std::move(faces)));
}

}  // namespace unshimmer::face
