#include "lib/degrade/zernike.hpp"

#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

namespace unshimmer::degrade {
namespace {

double factorial(int n) { return std::tgamma(n + 1); }
double alternating(int n) { return n % 2 == 0 ? 1 : -1; }

}  // namespace

double Zernike::operator()(cv::Point2d point) const {
    const int m = std::abs(frequency);
    double radial = 0;
    for (int k = 0; k <= (order - m) / 2; ++k) {
        radial += alternating(k) * factorial(order - k) * std::pow(cv::norm(point), order - 2 * k) /
                  (factorial(k) * factorial((order + m) / 2 - k) * factorial((order - m) / 2 - k));
    }
    const double angle = m * std::atan2(point.y, point.x);
    return std::sqrt((order + 1) * (m == 0 ? 1 : 2)) * radial * (frequency >= 0 ? std::cos(angle) : std::sin(angle));
}

std::vector<Zernike> zernike_modes(int highest_order) {
    std::vector<Zernike> modes;
    for (int order = 1; order <= highest_order; ++order) {
        for (int frequency = order; frequency >= -order; frequency -= 2) modes.push_back({order, frequency});
    }
    return modes;
}

double noll_covariance(Zernike a, Zernike b) {
    if (a.frequency != b.frequency) return 0;
    const double n = a.order;
    const double p = b.order;
    const double scale = 0.0072 * std::pow(std::numbers::pi, 8.0 / 3) * std::tgamma(14.0 / 3);
    return scale * alternating((a.order + b.order) / 2 - std::abs(a.frequency)) * std::sqrt((n + 1) * (p + 1)) *
           std::tgamma((n + p - 5.0 / 3) / 2) /
           (std::tgamma((n - p + 17.0 / 3) / 2) * std::tgamma((p - n + 17.0 / 3) / 2) *
            std::tgamma((n + p + 23.0 / 3) / 2));
}

cv::Mat noll_mixing(const std::vector<Zernike>& modes) {
    const int count = static_cast<int>(modes.size());
    cv::Mat1d root(count, count, 0.0);
    for (int i = 0; i < count; ++i) {
        for (int j = 0; j <= i; ++j) {
            const double rest = noll_covariance(modes[i], modes[j]) - root.row(i).dot(root.row(j));
            root(i, j) = i == j ? std::sqrt(rest) : rest / root(j, j);
        }
    }
    return root;
}

}  // namespace unshimmer::degrade
