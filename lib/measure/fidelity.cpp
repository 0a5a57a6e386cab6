#include "lib/measure/fidelity.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "lib/imaging/pixels.hpp"

namespace unshimmer::measure {

namespace {

int common_type(const cv::Mat& a, const cv::Mat& b) { return CV_MAKETYPE(std::max(a.depth(), b.depth()), 3); }

}  // namespace

double psnr(const cv::Mat& picture, const cv::Mat& reference) {
    const int type = common_type(picture, reference);
    const double db = cv::PSNR(imaging::converted(picture, type), imaging::converted(reference, type),
                               imaging::white_of(CV_MAT_DEPTH(type)));
    return std::min(db, highest_psnr_db);
}

std::optional<double> ssim(const cv::Mat& picture, const cv::Mat& reference) {
    constexpr int window = 11;
    constexpr double sigma = 1.5, c1 = (0.01 * 255) * (0.01 * 255), c2 = (0.03 * 255) * (0.03 * 255);
    if (std::min(picture.rows, picture.cols) < window) return std::nullopt;

    const cv::Rect whole_windows(window / 2, window / 2, picture.cols - window + 1, picture.rows - window + 1);
    const auto local_mean = [&](const cv::Mat& values) {
        cv::Mat mean;
        cv::GaussianBlur(values, mean, {window, window}, sigma);
        return mean(whole_windows);
    };
    const int type = common_type(picture, reference);
    const cv::Mat x = luma_levels(imaging::converted(picture, type), Luma::grey);
    const cv::Mat y = luma_levels(imaging::converted(reference, type), Luma::grey);
    const cv::Mat mean_x = local_mean(x), mean_y = local_mean(y);
    const cv::Mat product = mean_x.mul(mean_y), squares = mean_x.mul(mean_x) + mean_y.mul(mean_y);
    const cv::Mat covariance = local_mean(x.mul(y)) - product, variances = local_mean(x.mul(x) + y.mul(y)) - squares;
    return cv::mean((2 * product + c1).mul(2 * covariance + c2) / (squares + c1).mul(variances + c2))[0];
}

cv::Mat luma_levels(const cv::Mat& picture, Luma kind) {
    const double level = imaging::white_of(picture.depth()) / 255;
    const cv::Matx14d weights = kind == Luma::grey
                                    ? cv::Matx14d(0.298936021293775, 0.587043074451121, 0.114020904255103, 0)
                                    : cv::Matx14d(65.481 / 255, 128.553 / 255, 24.966 / 255, 16 * level);
    cv::Mat luma = picture.channels() == 1 ? picture : cv::Mat();
    if (picture.channels() == 3) {
        cv::Mat colours, exact;
        picture.convertTo(colours, CV_64F);
        cv::transform(colours, exact, weights);
        exact.convertTo(luma, picture.depth());
    }
    cv::Mat levels;
    luma.convertTo(levels, CV_64F, 1 / level);
    return levels;
}

}  // namespace unshimmer::measure
