#include "lib/pairs/damage.hpp"

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/jpeg.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/pairs/camera.hpp"

// Places and lengths are shares of the crop's side. The eyes are 0.25 apart, at a height of 0.47; the mouth is at 0.72.
namespace unshimmer::pairs {
namespace {

const cv::Point2d middle{0.5, 0.6};

cv::Mat shrunk(const cv::Mat& face, double least_side, double most_side, Dice& dice) {
    const int side = cvRound(dice.log_uniform(least_side, most_side));
    return imaging::resample(face, {side, side});
}

cv::Scalar any_colour(Dice& dice) {
    const cv::Scalar tint{dice.uniform(0.6, 1), dice.uniform(0.6, 1), dice.uniform(0.6, 1)};
    return tint * dice.uniform(10, 255);
}

cv::Mat warped(const cv::Mat& face, const cv::Mat& transform) {
    cv::Mat result;
    cv::warpAffine(face, result, transform, face.size(), cv::INTER_LINEAR, cv::BORDER_REFLECT);
    return result;
}

cv::Mat jpeg(const cv::Mat& face, Dice& dice) {
    const cv::Mat small = shrunk(face, 48, 160, dice);
    return imaging::after_jpeg(small, cvRound(dice.log_uniform(5, 40)));
}

/// WebP is a video codec's key frame, with its prediction and its deblocking.
cv::Mat starved(const cv::Mat& face, Dice& dice) {
    const cv::Mat small = shrunk(face, 40, 128, dice);
    std::vector<uchar> file;
    cv::imencode(".webp", small, file, {cv::IMWRITE_WEBP_QUALITY, cvRound(dice.log_uniform(1, 40))});
    return cv::imdecode(file, cv::IMREAD_COLOR);
}

cv::Mat blocks(const cv::Mat& face, Dice& dice) {
    cv::Mat result;
    cv::resize(shrunk(face, 16, 56, dice), result, face.size(), 0, 0, cv::INTER_NEAREST_EXACT);
    return result;
}

cv::Mat through(const cv::Mat& face, const cv::Mat& kernel) {
    cv::Mat result;
    cv::filter2D(face, result, -1, kernel / cv::sum(kernel)[0]);
    return result;
}

cv::Mat streaked_up_to(double most_reach, const cv::Mat& face, Dice& dice) {
    const int reach = cvCeil(dice.uniform(0.015, most_reach) * face.cols);
    const double angle = dice.uniform(0, std::numbers::pi);
    const cv::Point centre(reach, reach), end(cvRound(reach * std::cos(angle)), cvRound(reach * std::sin(angle)));
    cv::Mat kernel = cv::Mat::zeros(2 * reach + 1, 2 * reach + 1, CV_32F);
    cv::line(kernel, centre - end, centre + end, 1);
    return through(face, kernel);
}

cv::Mat streaked(const cv::Mat& face, Dice& dice) { return streaked_up_to(0.11, face, dice); }

cv::Mat defocused(const cv::Mat& face, Dice& dice) {
    const int reach = cvCeil(dice.uniform(0.015, 0.07) * face.cols);
    cv::Mat kernel = cv::Mat::zeros(2 * reach + 1, 2 * reach + 1, CV_32F);
    cv::circle(kernel, {reach, reach}, reach, 1, cv::FILLED);
    return through(face, kernel);
}

cv::Mat noisy(const cv::Mat& face, Dice& dice) {
    const cv::Mat small = shrunk(face, 56, 160, dice);
    const double levels = dice.log_uniform(8, 45);
    return with_noise(small, levels, dice.chance(0.6), dice);
}

/// Nearly black and lifted again, washed out, or clipped to white.
cv::Mat badly_lit(const cv::Mat& face, Dice& dice) {
    if (dice.chance(0.35)) return face * dice.uniform(1.6, 3);
    const double gain = dice.log_uniform(0.03, 0.25), veil = dice.chance(0.5) ? dice.uniform(0, 180) : 0;
    const cv::Mat faint = with_noise(face * gain + cv::Scalar::all(veil), dice.uniform(0, 2), true, dice);
    return veil > 0 ? faint : faint * (0.5 / gain);
}

cv::Mat masked(const cv::Mat& face, Dice& dice) {
    const double top = dice.uniform(0.53, 0.65), half = dice.uniform(0.19, 0.27);
    std::vector<cv::Point> outline;
    for (const cv::Point2d corner : {cv::Point2d{0, top},
                                     {half, top + 0.05},
                                     {0.85 * half, 0.8},
                                     {0.08, 0.91},
                                     {-0.08, 0.91},
                                     {-0.85 * half, 0.8},
                                     {-half, top + 0.05}}) {
        outline.emplace_back((corner + cv::Point2d(0.5, 0)) * face.cols);
    }
    cv::Mat result = face.clone();
    cv::fillConvexPoly(result, outline, any_colour(dice), cv::LINE_AA);
    return result;
}

/// By dark glasses, a cap, or anything at all.
cv::Mat covered(const cv::Mat& face, Dice& dice) {
    cv::Mat result = face.clone();
    const auto cover = [&](cv::Point2f centre, cv::Size2f size, double degrees, const cv::Scalar& colour) {
        const auto side = static_cast<float>(face.cols);
        cv::ellipse(result, cv::RotatedRect(centre * side, size * side, degrees), colour, cv::FILLED, cv::LINE_AA);
    };
    const cv::Scalar colour = any_colour(dice);
    const auto between = [&](double low, double high) { return static_cast<float>(dice.uniform(low, high)); };
    if (const double draw = dice.uniform(); draw < 0.4) {
        const cv::Size2f lens{between(0.19, 0.27), between(0.11, 0.19)};
        for (const float x : {0.375F, 0.625F}) cover({x, 0.48F}, lens, 0, colour * 0.2);
    } else if (draw < 0.6) {
        cover({0.5F, between(0.18, 0.28)}, {0.75F, 0.4F}, 0, colour);
    } else {
        const cv::Point2f centre{between(0.28, 0.72), between(0.4, 0.8)};
        const cv::Size2f size{between(0.15, 0.45), between(0.15, 0.45)};
        cover(centre, size, between(0, 180), colour);
    }
    return result;
}

/// By up to a half, as a recorder that keeps one field, or every other column, does.
cv::Mat squeezed(const cv::Mat& face, Dice& dice) {
    const double across = std::pow(dice.uniform(1.1, 1.45), dice.chance(0.6) ? -1 : 1);
    const cv::Point2d fixed = middle * face.cols;
    return warped(face,
                  cv::Mat(cv::Matx23d(across, 0, fixed.x * (1 - across), 0, 1 / across, fixed.y * (1 - 1 / across))));
}

cv::Mat overturned(const cv::Mat& face, Dice& dice) {
    const double degrees = dice.one_of({180, 180, 180, 90, -90});
    return warped(face, cv::getRotationMatrix2D(middle * face.cols, degrees, dice.uniform(0.9, 1.1)));
}

cv::Mat fragment(const cv::Mat& face, Dice& dice) {
    const cv::Point2d centre{dice.uniform(), dice.uniform()};
    const double degrees = dice.uniform(50, 310);
    return warped(face, cv::getRotationMatrix2D(centre * face.cols, degrees, dice.log_uniform(0.4, 3)));
}

cv::Mat smear(const cv::Mat& face, Dice& dice) { return shrunk(face, 1, 7, dice); }

cv::Mat only_noise(const cv::Mat& face, Dice& dice) {
    cv::Mat plain = shrunk(face, 16, 256, dice).clone();
    plain = dice.chance(0.5) ? any_colour(dice) : cv::Scalar::all(dice.uniform(0, 255));
    const double levels = dice.log_uniform(1, 70);
    return with_noise(plain, levels, dice.chance(0.5), dice);
}

}  // namespace

cv::Mat damaged(const cv::Mat& face, Dice& dice) {
    const auto kind = dice.one_of(
        {jpeg, starved, starved, blocks, streaked, defocused, noisy, badly_lit, masked, masked, covered, squeezed});
    return imaging::resample(kind(face, dice), face.size());
}

cv::Mat recorded(const cv::Mat& face, Dice& dice) {
    return imaging::resample(starved(dice.chance(0.5) ? streaked_up_to(0.06, face, dice) : face, dice), face.size());
}

cv::Mat no_face(const cv::Mat& face, Dice& dice) {
    const auto kind = dice.one_of({overturned, overturned, overturned, fragment, smear, only_noise});
    return imaging::resample(kind(face, dice), face.size());
}

}  // namespace unshimmer::pairs
