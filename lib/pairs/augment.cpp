#include "lib/pairs/augment.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/geometry.hpp"
#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/pairs/camera.hpp"

namespace unshimmer::pairs {
namespace {

cv::Mat misaligned(const cv::Mat& face, int size, double amount, Dice& dice) {
    const double angle = amount * dice.uniform(-0.1, 0.1);
    const double zoom = (1 + amount * dice.uniform(-0.1, 0.06)) * face.cols / size;
    const double flip = dice.chance(0.5) ? -1 : 1;
    const cv::Point2d shift{dice.uniform(-0.025, 0.025), dice.uniform(-0.025, 0.025)};

    const double c = zoom * std::cos(angle), s = zoom * std::sin(angle);
    const cv::Point2d centre = cv::Point2d(face.cols - 1, face.rows - 1) / 2 + shift * amount * face.cols;
    const cv::Matx23d to_face = imaging::compose({c * flip, -s, centre.x, s * flip, c, centre.y},
                                                 imaging::shifting(cv::Point2d(1 - size, 1 - size) / 2));
    cv::Mat result;
    cv::warpAffine(face, result, to_face, {size, size}, cv::INTER_CUBIC | cv::WARP_INVERSE_MAP, cv::BORDER_REFLECT);
    return result;
}

cv::Mat recoloured(const cv::Mat& face, double amount, Dice& dice) {
    const double gamma = std::exp(amount * dice.uniform(-0.25, 0.45));
    const double saturation = dice.chance(0.04 * amount) ? 0 : 1 + amount * dice.uniform(-0.3, 0.15);
    const double haze = amount * std::max(0.0, dice.uniform(-0.5, 0.3));
    const double gain = (1 + amount * dice.uniform(-0.3, 0.1)) * (1 - haze);

    cv::Mat1f curve(1, 256);
    for (int level = 0; level < 256; ++level) curve(level) = static_cast<float>(std::pow(level / 255.0, gamma));
    const cv::Matx33d mixing = cv::Matx33d::all((1 - saturation) / 3) + cv::Matx33d::eye() * saturation;
    cv::Mat light, result;
    cv::LUT(face, curve, light);
    cv::transform(light, light, mixing);
    light.convertTo(result, CV_8U, 255 * gain, 255 * 0.6 * haze);
    return result;
}

}  // namespace

cv::Mat augmented(const cv::Mat& face, int size, double amount, Dice& dice) {
    if (amount == 0) return imaging::resample(face, {size, size});
    return recoloured(misaligned(face, size, amount, dice), amount, dice);
}

cv::Mat new_identity(const cv::Mat& face, const cv::Mat& donor, Dice& dice) {
    const auto side = static_cast<float>(face.cols);
    const std::array<cv::Rect2f, 3> parts{
        {{0.27F, 0.35F, 0.46F, 0.2F}, {0.4F, 0.5F, 0.2F, 0.18F}, {0.35F, 0.66F, 0.3F, 0.17F}}};
    const std::size_t chosen = 1 + dice.below((1U << parts.size()) - 2);  // some, and not all
    cv::Mat share = cv::Mat::zeros(face.size(), CV_32F);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if ((chosen >> i & 1U) != 0) share(cv::Rect(parts[i].tl() * side, parts[i].br() * side)) = 1;
    }
    share = imaging::blurred(share, 0.025 * side);

    const cv::Mat own = imaging::to_float(face), other = imaging::to_float(donor),
                  floor(face.size(), CV_32FC3, cv::Scalar::all(0.03));
    const cv::Mat tinted =
        other.mul((imaging::blurred(own, 0.07 * side) + floor) / (imaging::blurred(other, 0.07 * side) + floor));
    cv::Mat blend;
    cv::blendLinear(tinted, own, share, 1 - share, blend);
    return wobbled(imaging::converted(blend, CV_8UC3), dice.uniform(0, 0.012) * side, 6, dice);
}

}  // namespace unshimmer::pairs
