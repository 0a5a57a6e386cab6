#include "lib/pairs/burst.hpp"

#include <algorithm>
#include <limits>
#include <opencv2/imgproc.hpp>

#include "lib/degrade/turbulence.hpp"
#include "lib/fusion/flow.hpp"
#include "lib/fusion/fusion.hpp"
#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/media/video/round_trip.hpp"
#include "lib/pairs/camera.hpp"

namespace unshimmer::pairs {
namespace {

/// D/r0 times the pixels in a Nyquist pixel. Past this, a square of the usual size holds next to no detail.
constexpr double widest_blur_px = 10;

/// The busier of two squares, as floats.
cv::Mat square_of(const cv::Mat& photograph, int side, Dice& dice) {
    const auto draw = [&] {
        const int length = std::min({cvRound(side * dice.log_uniform(0.9, 2.2)), photograph.cols, photograph.rows});
        const cv::Point corner{int(dice.below(photograph.cols - length + 1)),
                               int(dice.below(photograph.rows - length + 1))};
        return imaging::resample(photograph(cv::Rect(corner, cv::Size(length, length))), {side, side});
    };
    const auto business = [](const cv::Mat& square) { return cv::norm(fusion::gradient_of(imaging::luma(square))); };
    const cv::Mat first = draw(), second = draw();
    return imaging::to_float(business(first) > business(second) ? first : second);
}

/// Up to `most` arcs and lines of one width. They are no letters, so that the filter learns none.
void draw_strokes(cv::Mat& canvas, const cv::Scalar& ink, const cv::Rect& area, int most, Dice& dice) {
    const double width = dice.log_uniform(1.5, 12);
    for (int stroke = int(dice.below(most)); stroke >= 0; --stroke) {
        const cv::Point2d middle{dice.uniform(area.x, area.br().x), dice.uniform(area.y, area.br().y)};
        const cv::Size2d axes{dice.uniform(0, 3 * width), dice.log_uniform(2 * width, 6 * width)};
        const cv::Vec3d angles{dice.normal(40), dice.uniform(0, 360), dice.uniform(90, 360)};
        cv::ellipse(canvas, middle, axes, angles[0], angles[1], angles[1] + angles[2], ink, cvRound(width),
                    cv::LINE_AA);
    }
}

/// What a recorder burns into every frame, which no air has blurred.
class Caption {
public:
    Caption(cv::Size size, Dice& dice) {
        if (!dice.chance(0.12)) return;
        cv::Mat canvas = cv::Mat::zeros(size * 2, CV_8U);
        draw_strokes(canvas, 255, {0, int(dice.below(canvas.rows)), canvas.cols, 1}, 8, dice);
        cover_ = imaging::to_float(canvas);
        for (int channel = 0; channel < 3; ++channel) ink_[channel] = dice.chance(0.7) ? 1 : 0;
    }

    cv::Mat over(const cv::Mat& picture) const {
        if (cover_.empty()) return picture;
        const cv::Mat cover = imaging::resample(cover_, picture.size());
        cv::Mat result;
        cv::blendLinear(cv::Mat(picture.size(), CV_32FC3, ink_), picture, cover, 1 - cover, result);
        return result;
    }

private:
    cv::Mat cover_;
    cv::Scalar ink_;
};

/// Adds what people build, and photographs of nature lack: flat paint, with hard edges and thin lines.
void paint_shapes(cv::Mat& scene, Dice& dice) {
    cv::Mat canvas = imaging::resample(imaging::converted(scene, CV_8UC3), scene.size() * 2);
    const auto place = [&] { return cv::Point2d{dice.uniform(0, canvas.cols), dice.uniform(0, canvas.rows)}; };
    const auto paint = [&] {
        const double grey = dice.uniform(0, 255);
        return cv::Scalar{grey + dice.normal(20), grey + dice.normal(20), grey + dice.normal(20)};
    };
    for (int panel = int(dice.below(4)); panel >= 0; --panel) {
        const cv::Point2d corner = place();
        const cv::Size2d extent(place() * 1.5);
        const double angle = dice.normal(15);
        std::vector<cv::Point2f> corners;
        cv::RotatedRect(corner, extent, float(angle)).points(corners);
        cv::fillConvexPoly(canvas, std::vector<cv::Point>(corners.begin(), corners.end()), paint(), cv::LINE_AA);
    }
    draw_strokes(canvas, paint(), cv::Rect({}, canvas.size()), 60, dice);
    scene = imaging::to_float(imaging::resample(canvas, scene.size()));
}

/// A scene as it changes: part of it may slowly bend, as a face does, or something may cross it.
class Action {
public:
    Action(cv::Size size, Dice& dice) : bend_(4, 4, cv::Vec2f()) {
        const double kind = dice.uniform();
        if (kind < 0.25) dice.generator().fill(bend_.reshape(1), cv::RNG::NORMAL, 0, dice.log_uniform(3e-4, 3e-3));
        if (kind < 0.8) return;
        thing_ = cv::Mat::zeros(size, CV_32F);
        const cv::Point2d middle{dice.uniform(0, size.width), dice.uniform(0, size.height)};
        const cv::Size2d axes{size.width * dice.uniform(0.1, 0.35), size.height * dice.uniform(0.1, 0.35)};
        cv::ellipse(thing_, middle, axes, 0, 0, 360, 1, cv::FILLED);
        speed_ = cv::Point2d{dice.normal(0.02), dice.normal(0.01)} * size.width;
    }

    /// So many frames after the anchor.
    cv::Mat at(const cv::Mat& scene, int time) const {
        if (thing_.empty()) return time == 0 || cv::norm(bend_) == 0 ? scene : bent(scene, bend_ * time);
        cv::Mat other, result;
        cv::flip(scene, other, -1);
        const cv::Matx23d way = imaging::shifting(speed_ * time);
        const cv::Mat cover = imaging::clamped(imaging::warp(thing_, way, scene.size()));
        cv::blendLinear(imaging::warp(other, way, scene.size()), scene, cover, 1 - cover, result);
        return result;
    }

    static cv::Mat bent(const cv::Mat& picture, const cv::Mat& flow) {
        cv::Mat result;
        cv::remap(picture, result, fusion::sources_of(flow, picture.size(), picture.size()), cv::noArray(),
                  cv::INTER_CUBIC, cv::BORDER_REFLECT_101);
        return result;
    }

private:
    cv::Mat2f bend_;  ///< a flow for each frame
    cv::Mat thing_;
    cv::Point2d speed_;
};

/// All that lies between a scene and its frames.
struct Rig {
    bool has_air;
    degrade::Conditions air;
    double defocus_px, sharpening;
    double halo_px, halo_share;  ///< of the light that dust and the finest eddies scatter
    int crf;                     ///< 0 for no codec

    explicit Rig(Dice& dice) : has_air(dice.chance(0.93)) {
        air.d_over_r0 = dice.uniform(0.5, 6);
        air.sampling = dice.chance(0.4) ? dice.uniform(0.9, 1.1) : dice.log_uniform(0.5, 3);
        air.aperture_px = air.sampling * dice.log_uniform(24, 128);
        air.correlation = dice.uniform(0.1, 0.9);
        air.noise = dice.log_uniform(0.4, 5);
        air.exposure = dice.chance(0.3) ? dice.uniform() : 0;
        defocus_px = has_air && dice.chance(0.35) ? dice.log_uniform(0.4, 2.5) : 0;
        halo_px = dice.log_uniform(2.5, 9);
        halo_share = has_air && dice.chance(0.3) ? dice.uniform(0.1, 0.65) : 0;
        sharpening = dice.chance(0.15) ? dice.uniform(0.2, 1.2) : 0;
        crf = dice.chance(0.7) ? cvRound(dice.uniform(10, 28)) : 0;
    }

    cv::Mat through_lens(const cv::Mat& scene) const {
        cv::Mat light = imaging::to_linear(scene);
        if (defocus_px > 0) light = imaging::blurred(light, defocus_px);
        if (halo_share > 0) light += halo_share * (imaging::blurred(light, halo_px) - light);
        return imaging::to_srgb(light);
    }

    std::vector<cv::Mat> film(const cv::Mat& scene, const Action& action, const Caption& caption, int count,
                              Dice& dice) const {
        degrade::Turbulence turbulence(scene.size(), air, dice.generator().next());
        std::vector<cv::Mat> frames;
        for (int i = 0; i < count; ++i) {
            cv::Mat seen = action.at(scene, i - count / 2);
            if (defocus_px > 0 || halo_share > 0) seen = through_lens(seen);
            seen = has_air ? turbulence.film(seen)
                           : imaging::to_float(with_noise(imaging::converted(seen, CV_8UC3), air.noise, true, dice));
            if (sharpening > 0) seen = seen + sharpening * (seen - imaging::blurred(seen, 1.2));
            frames.push_back(imaging::converted(caption.over(seen), CV_8UC3));
        }
        return crf > 0 ? media::after_h264(frames, crf) : frames;
    }
};

/// The luma of `clean` with about the blur and the contrast of `fused`.
cv::Mat softened_like(const cv::Mat& fused, const cv::Mat& clean) {
    const cv::Mat wanted = fused - cv::mean(fused);
    cv::Mat best;
    double least = std::numeric_limits<double>::infinity();
    for (const double sigma : {0.5, 1.0, 2.0, 3.5, 6.0}) {
        cv::Mat soft = imaging::blurred(clean, sigma) - cv::mean(clean);
        soft *= soft.dot(wanted) / (soft.dot(soft) + 1e-12);
        if (const double error = cv::norm(soft, wanted); error < least) std::tie(least, best) = std::pair(error, soft);
    }
    return best + cv::mean(fused);
}

cv::Mat bent_like(const cv::Mat& fused, const cv::Mat& clean) {
    const cv::Mat goal = imaging::luma(fused), soft = softened_like(goal, imaging::luma(clean));
    cv::Mat flow = cv::Mat::zeros(1, 1, CV_32FC2);
    for (const int shrink : {4, 2}) {
        const cv::Size size = goal.size() / shrink;
        const fusion::FlowSolver solver(imaging::resample(goal, size));
        const cv::Mat level = imaging::resample(soft, size);
        flow = fusion::spread_over(flow, fusion::cells_of(size));
        for (int step = 0; step < 4; ++step) flow = solver.improved(level, flow);
    }
    return imaging::clamped(Action::bent(clean, flow));
}

}  // namespace

FusedPair filmed_burst(const cv::Mat& photograph, int side, Dice& dice) {
    cv::Mat scene = square_of(photograph, side, dice);
    if (dice.chance(0.4)) paint_shapes(scene, dice);
    if (dice.chance(0.3)) {  // haze
        const double kept = dice.uniform(0.3, 1);
        scene = scene * kept + cv::Scalar::all(dice.uniform(0, 0.8) * (1 - kept));
    }

    // A small face's crop is enlarged, and so is a digital zoom.
    const double enlargement = dice.chance(0.25) ? dice.log_uniform(1, 2.2) : 1;
    const cv::Size filmed_size = cv::Size(2, 2) * cvRound(side / enlargement / 2);
    const Action action(scene.size(), dice);
    const Caption caption(scene.size(), dice);
    Rig rig(dice);
    rig.air.sampling = std::min(rig.air.sampling, 3.2 / enlargement);
    rig.air.d_over_r0 = std::min(rig.air.d_over_r0, widest_blur_px / (rig.air.sampling * enlargement));
    rig.air.shrink = double(side) / filmed_size.width;
    const int count = dice.one_of({1, 4, 8, 11, 15, 15, 15, 15, 15, 21, 32, 32, 48, 64});
    const std::vector<cv::Mat> frames = rig.film(scene, action, caption, count, dice);

    const auto effort = count > 21 ? fusion::Effort::still : fusion::Effort::video;
    const auto subject = dice.chance(enlargement > 1 ? 0.5 : 0) ? fusion::Subject::face : fusion::Subject::scene;
    std::vector<fusion::Exposure> exposures;
    FusedPair pair;
    for (const cv::Mat& frame : frames) {
        pair.fused = imaging::resample(imaging::to_float(frame), scene.size());
        exposures.emplace_back(fusion::Shot{pair.fused, {}, imaging::resizing(frame.size(), scene.size())}, effort,
                               subject);
    }
    if (count > 1) {
        const fusion::Fused fused = fusion::fuse(exposures, count / 2, effort, subject);
        pair = {imaging::to_srgb(fused.light), fusion::evidence_of(fused, subject)};
    }
    pair.clean = bent_like(pair.fused, caption.over(action.at(scene, 0)));
    return pair;
}

FusedPair varied(const FusedPair& pair, Dice& dice) {
    const bool transposed = dice.chance(0.5);
    const int axes = int(dice.below(4)) - 1;
    const auto turned = [&](const cv::Mat& picture) {
        cv::Mat result = transposed && !picture.empty() ? picture.t() : picture.clone();
        if (axes < 2 && !picture.empty()) cv::flip(result, result, axes);
        return result;
    };
    FusedPair result{turned(pair.fused), pair.evidence, turned(pair.clean)};
    result.evidence.noise = turned(pair.evidence.noise);
    result.evidence.support = turned(pair.evidence.support);

    // No camera's curve is quite sRGB's.
    const double gain = dice.log_uniform(0.6, 1.15), power = dice.log_uniform(0.8, 1.3);
    for (cv::Mat* picture : {&result.fused, &result.clean}) {
        cv::pow(imaging::clamped(*picture) + cv::Scalar::all(1e-3), power, *picture);
        *picture = imaging::clamped(*picture * gain);
    }
    if (!result.evidence.noise.empty()) result.evidence.noise *= gain * gain;
    result.evidence.shimmer_px *= dice.log_uniform(0.5, 1.5);
    return result;
}

}  // namespace unshimmer::pairs
