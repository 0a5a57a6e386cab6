#include "lib/fusion/weights.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lib/fusion/flow.hpp"
#include "lib/imaging/in_parallel.hpp"
#include "lib/imaging/pixels.hpp"

namespace unshimmer::fusion {
namespace {

/// A cell counts in full up to `alike` times the usual mismatch, and not at all from `unlike` times. The usual one
/// is at least `least`, which interpolation leaves. A scene is compared at half its size, and has stronger contrasts.
struct Tolerance {
    float alike, unlike, least;
};
constexpr Tolerance of_face{4, 10, 0.01F}, of_scene{14, 28, 0.001F};

/// A frame is left out unless this share of the detail in its middle agrees.
constexpr double least_share = 0.6;

/// The usual mismatch is at most what the worst air gives a face. Air that
/// changes slowly makes distant frames differ by up to `most_drift` times as much as neighbours do.
constexpr float most_mismatch = 0.6;
constexpr float most_drift = 3;

constexpr double luck_window_cells = 1;
constexpr double luck_power = 2.5;

cv::Mat detail_of(const cv::Mat& picture) {
    cv::Mat detail;
    cv::Laplacian(picture, detail, CV_32F, 1, 1, 0, cv::BORDER_REFLECT);
    return detail;
}

/// The square of the shift, in pixels, that would make two frames differ as much as they do round each cell.
cv::Mat mismatch_of(const cv::Mat& a, const cv::Mat& b, const cv::Mat& contrast) {
    const cv::Mat difference = a - b;
    return pooled(difference.mul(difference), 0.7) / contrast;
}

/// Where a crop has its face.
cv::Mat middle_of(const cv::Mat& cells) {
    return cells(cv::Range(cells.rows / 4, cells.rows - cells.rows / 6),
                 cv::Range(cells.cols / 4, cells.cols - cells.cols / 4));
}

/// The mismatch that turbulence and noise account for: that of the frames most like the anchor. If those differ from
/// it far more than neighbouring frames do from each other, the anchor is the odd one.
float usual_mismatch(const std::vector<cv::Mat>& frames, const std::vector<cv::Mat>& mismatches, std::size_t anchor,
                     const Texture& texture, Subject subject) {
    const auto typical = [&](const cv::Mat& mismatch) {
        return subject == Subject::face ? imaging::quantile(middle_of(mismatch), 0.5) : texture.quantile(mismatch, 0.5);
    };
    std::vector<float> from_anchor(frames.size()), from_last(frames.size() - 1);
    imaging::in_parallel(frames.size(), [&](std::size_t i) {
        from_anchor[i] = typical(mismatches[i]);
        if (i > 0) from_last[i - 1] = typical(mismatch_of(frames[i], frames[i - 1], texture.contrast()));
    });
    from_anchor.erase(from_anchor.begin() + std::ptrdiff_t(anchor));
    const float usual = std::min(imaging::quantile(cv::Mat(from_anchor), 0.25),
                                 most_drift * imaging::quantile(cv::Mat(from_last), 0.7));
    const float enlargement = std::max(1.0F, frames[anchor].cols / 128.0F);
    const float doubt = frames.size() > 3 ? 1 : 4;  // so few frames cannot tell what is usual
    return std::min(usual, most_mismatch * enlargement * enlargement / doubt);
}

/// Parts of a moving thing match what lies behind it by chance, and would show through it. So gaps in what disagrees
/// are closed, and it is given a soft margin.
cv::Mat with_whole_things(const cv::Mat& weights) {
    cv::Mat result;
    cv::erode(weights, result, cv::Mat::ones(7, 7, CV_8U));
    cv::dilate(result, result, cv::Mat::ones(3, 3, CV_8U));
    cv::blur(result, result, {3, 3});
    return result;
}

}  // namespace

std::vector<cv::Mat> agreement(const std::vector<cv::Mat>& frames, std::size_t anchor, const Texture& texture,
                               Subject subject) {
    const cv::Mat& contrast = texture.contrast();
    std::vector<cv::Mat> weights(frames.size());
    imaging::in_parallel(frames.size(),
                         [&](std::size_t i) { weights[i] = mismatch_of(frames[i], frames[anchor], contrast); });
    const auto [alike, unlike, least] = subject == Subject::face ? of_face : of_scene;
    const float usual = std::max(least, usual_mismatch(frames, weights, anchor, texture, subject));
    const double enough = least_share * cv::sum(middle_of(contrast))[0];
    for (cv::Mat& weight : weights) {
        for (float& value : cv::Mat1f(weight)) value = 1 - imaging::ramp(value / usual, alike, unlike);
        if (subject == Subject::scene) {
            weight = with_whole_things(weight);
        } else if (middle_of(weight).dot(middle_of(contrast)) < enough) {
            weight = 0;
        }
    }
    return weights;
}

std::vector<cv::Mat> luck(const std::vector<cv::Mat>& frames, const cv::Mat& mean) {
    const cv::Mat detail = detail_of(mean);
    const cv::Mat energy = pooled(detail.mul(detail), luck_window_cells);
    const double floor = 0.05 * cv::mean(energy)[0] + 1e-12;  // where there is no detail, all frames count alike

    std::vector<cv::Mat> weights(frames.size());
    imaging::in_parallel(frames.size(), [&](std::size_t i) {
        const cv::Mat gain = (pooled(detail_of(frames[i]).mul(detail), luck_window_cells) + floor) / (energy + floor);
        cv::pow(cv::max(gain, 0.1), luck_power, weights[i]);
    });
    return weights;
}

}  // namespace unshimmer::fusion
