#include "lib/pairs/scene.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lib/face/usability.hpp"
#include "lib/imaging/jpeg.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/pairs/camera.hpp"

namespace unshimmer::pairs {
namespace {

using namespace imaging;

constexpr double most_zoom = 3;
constexpr double hard_negative_share = 0.15;

double weight_of(const Label& label, double turned) {
    if (!label.is_sure()) return 0;
    return label.has_landmarks ? 1 + (turned - 1) * ramp(face::turn_of(label.face.landmarks), 0.1F, 0.35F) : 1;
}

/// From a photograph to a square of `side` px, in which one of its faces is `face_px`.
cv::Matx23d framing(cv::Size size, std::span<const Label> labels, double face_px, int side, const Props& props,
                    Dice& dice) {
    std::vector<double> weights(labels.size());
    std::ranges::transform(labels, weights.begin(), [&](const Label& label) {
        return weight_of(label, props.turned) * std::pow(std::min(label.face.box.height, 60.0F), 2);
    });
    cv::Point2d centre{dice.uniform(0.2, 0.8) * size.width, dice.uniform(0.2, 0.8) * size.height};
    double zoom = std::exp(dice.uniform(-0.6, 1)), reach = 0;
    if (std::ranges::any_of(labels, &Label::is_sure)) {
        const cv::Rect2f& box = labels[dice.weighted(weights)].face.box;
        centre = centre_of(box);
        zoom = std::min(face_px / face::size_of(box), most_zoom);
        reach = std::max(side - zoom * box.height * 0.9, 8.0);
    }
    const double degrees = dice.chance(props.rolled) ? dice.uniform(-60, 60) : dice.normal(dice.one_of({5, 5, 18}));
    const cv::Point2d place{side / 2.0 + dice.uniform(-0.5, 0.5) * reach, side / 2.0 + dice.uniform(-0.5, 0.5) * reach};
    return compose(shifting(place - centre), cv::getRotationMatrix2D_(centre, degrees, zoom));
}

/// Paints a picture on a canvas, which stays as it is where the picture ends.
void paint(const cv::Mat& picture, const cv::Matx23d& transform, const cv::Mat& canvas) {
    const double zoom = scale_of(transform);
    const cv::Rect used = pixels_under(transformed(inverse(transform), extent_of(canvas.size())), cvCeil(2 / zoom)) &
                          cv::Rect({}, picture.size());
    if (used.empty()) return;
    cv::Mat part = picture(used);
    cv::Matx23d rest = compose(transform, shifting(used.tl()));
    while (scale_of(rest) < 0.6 && std::min(part.rows, part.cols) > 1) {
        const cv::Size half = part.size() / 2;
        part = resample(part(cv::Rect({}, half * 2)), half);
        rest = compose(rest, resizing(half, half * 2));
    }
    cv::warpAffine(part, canvas, rest, canvas.size(), cv::INTER_LINEAR, cv::BORDER_TRANSPARENT);
}

const cv::Rect whole(0, 0, scene_side, scene_side);

Scene blank_scene(Dice& dice) { return {cv::Mat(whole.size(), CV_8UC3, cv::Scalar::all(dice.one_of({0, 128}))), {}}; }

/// Puts a picture on a square of the scene, perhaps mirrored, and adds the faces whose centres fall in it.
void put(const cv::Mat& picture, std::span<const Label> labels, const cv::Matx23d& transform, const cv::Rect& square,
         Dice& dice, Scene& scene) {
    const bool mirror = dice.chance(0.5);
    paint(picture, mirror ? compose({-1, 0, square.width - 1.0, 0, 1, 0}, transform) : transform, scene.image(square));
    for (Label label : labels) {
        label.face = face::mapped(transform, label.face);
        if (mirror) label.face = face::mirrored(label.face, square.width);
        label.face = face::mapped(shifting(square.tl()), label.face);
        if (cv::Rect2f(square).contains(centre_of(label.face.box))) scene.labels.push_back(label);
    }
}

/// Puts the part of a photograph round one of its faces on a square of the scene.
void place(const Photograph& photograph, double face_px, const cv::Rect& square, const Props& props, Dice& dice,
           Scene& scene) {
    const cv::Mat picture = picture_of(photograph);
    const cv::Matx23d transform = framing(picture.size(), photograph.labels, face_px, square.width, props, dice);
    put(picture, photograph.labels, transform, square, dice, scene);
}

/// A warp, and a blur with a core and a halo.
cv::Mat through_air(const cv::Mat& picture, double face_px, Dice& dice) {
    const cv::Mat moved = wobbled(picture, std::min(face_px * 0.015, 1.0) * dice.uniform(), 7, dice);
    const double sigma = std::min(face_px * dice.uniform(0.01, 0.075), 9.0);
    const cv::Vec2d core_sigma{sigma * dice.uniform(0.4, 1), sigma * dice.uniform(0.4, 1)};
    const double share = dice.uniform(0.2, 1);
    cv::Mat core;
    cv::GaussianBlur(moved, core, {}, core_sigma[0], core_sigma[1]);
    cv::addWeighted(core, share, blurred(moved, sigma * 1.5), 1 - share, 0, core);
    return core;
}

/// Another gamma, colour cast, gain and haze.
cv::Mat exposed(const cv::Mat& picture, Dice& dice) {
    const double haze = std::max(0.0, dice.uniform(-0.8, 0.5)), gamma = std::exp(dice.uniform(-0.4, 0.6));
    const double gain = dice.uniform(0.55, 1.15) * (1 - haze);
    const cv::Vec3d cast{dice.uniform(0.92, 1.08), dice.uniform(0.92, 1.08), dice.uniform(0.92, 1.08)};
    cv::Mat3b curve(1, 256);
    for (int level = 0; level < 256; ++level)
        curve(level) = (cast * std::pow(level / 255.0, gamma) * gain + cv::Vec3d::all(0.6 * haze)) * 255.0;
    cv::Mat result;
    cv::LUT(picture, curve, result);
    return result;
}

cv::Mat spoiled(cv::Mat picture, double face_px, double blurred_share, Dice& dice) {
    if (dice.chance(blurred_share)) picture = through_air(picture, face_px, dice);
    if (dice.chance(0.12)) picture = converted(converted(picture, CV_8UC1), CV_8UC3);
    picture = exposed(picture, dice);
    if (dice.chance(0.5)) picture = with_noise(picture, std::pow(dice.uniform(), 2) * 12, true, dice);
    if (dice.chance(0.3)) picture = after_jpeg(picture, cvRound(dice.uniform(25, 90)));
    return picture;
}

/// It changes so little that it still misleads, and enough that the network cannot learn it by heart.
Scene reframed(const HardNegative& negative, Dice& dice) {
    const Scene found = draw_background(*negative.photograph, negative.seed);
    const double degrees = dice.normal(8), zoom = dice.log_uniform(0.75, 1.4);
    const cv::Point2d shift{dice.uniform(-12, 12), dice.uniform(-12, 12)};
    const cv::Matx23d transform = compose(shifting(shift), cv::getRotationMatrix2D_(negative.centre, degrees, zoom));
    Scene scene = blank_scene(dice);
    put(found.image, found.labels, transform, whole, dice, scene);
    if (dice.chance(0.5)) scene.image = spoiled(scene.image, 20, 0.3, dice);
    return scene;
}

}  // namespace

double weight_of(const Photograph& photograph, double turned) {
    double weight = 1;
    for (const Label& label : photograph.labels) weight = std::max(weight, weight_of(label, turned));
    return weight;
}

Scene draw_scene(const Photograph& photograph, const Props& props, Dice& dice) {
    if (!props.hard_negatives.empty() && dice.chance(hard_negative_share))
        return reframed(props.hard_negatives[dice.below(props.hard_negatives.size())], dice);

    const double face_px = dice.log_uniform(15, 170), draw = dice.uniform();
    const bool of_portraits = draw >= 0.6 && face_px >= 26 && !props.portraits.empty();
    const bool is_deserted = (draw < 0.12 || of_portraits) && !props.deserted.empty();
    const auto any = [&](std::span<const Photograph> some) -> const Photograph& {
        return some[dice.below(some.size())];
    };

    Scene scene = blank_scene(dice);
    if (is_deserted || !of_portraits)
        place(is_deserted ? any(props.deserted) : photograph, face_px, whole, props, dice, scene);
    const int across = face_px < 70 ? 2 : 1, side = scene_side / across;
    for (int i = 0; of_portraits && i < across * across; ++i) {
        const Photograph& portrait = any(props.portraits);
        place(portrait, face_px * dice.uniform(0.9, 1.25), {i % across * side, i / across * side, side, side}, props,
              dice, scene);
    }
    scene.image = spoiled(scene.image, face_px, 0.55, dice);
    return scene;
}

Scene draw_background(const Photograph& photograph, std::uint64_t seed) {
    Dice dice(seed);
    const cv::Mat picture = picture_of(photograph);
    const cv::Point2d centre{dice.uniform(0.15, 0.85) * picture.cols, dice.uniform(0.15, 0.85) * picture.rows};
    const double least_degrees = photograph.labels.empty() ? 0 : 80;
    const double degrees = dice.uniform(least_degrees, 360 - least_degrees), zoom = dice.log_uniform(0.4, 1.8);
    const cv::Matx23d transform =
        compose(shifting(cv::Point2d(centre_of(whole)) - centre), cv::getRotationMatrix2D_(centre, degrees, zoom));
    Scene scene = blank_scene(dice);
    put(picture, photograph.labels, transform, whole, dice, scene);
    for (Label& label : scene.labels) label.face.score = 0;
    const double blurred_as_px = dice.log_uniform(25, 100);
    scene.image = spoiled(scene.image, blurred_as_px, 0.75, dice);
    return scene;
}

}  // namespace unshimmer::pairs
