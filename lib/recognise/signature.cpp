#include "lib/recognise/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <stdexcept>

namespace unshimmer::recognise {

cv::Mat direction_of(const Signature& face) {
    cv::Mat row;
    cv::normalize(cv::Mat(face.descriptor).reshape(1, 1), row);
    return row;
}

float score(const Signature& a, const Signature& b) {
    check_length(a, b.descriptor.size());
    const float *x = a.descriptor.data(), *y = b.descriptor.data();
    float xy = 0, xx = 0, yy = 0;
#pragma omp simd reduction(+ : xy, xx, yy)
    for (std::size_t i = 0; i < a.descriptor.size(); ++i) {
        xy += x[i] * y[i];
        xx += x[i] * x[i];
        yy += y[i] * y[i];
    }
    const double lengths = std::sqrt(static_cast<double>(xx) * yy);
    return lengths > 0 ? static_cast<float>(std::clamp(xy / lengths, -1.0, 1.0)) : 0;
}

void check_length(const Signature& face, std::size_t length) {
    if (face.descriptor.size() == length) return;
    throw std::runtime_error(fmt::format("a descriptor has {} values, and those that it is compared with have {}",
                                         face.descriptor.size(), length));
}

Signature combined(std::span<const Signature> faces) {
    constexpr double halving_blur = 0.08;
    cv::Mat sum = cv::Mat::zeros(static_cast<int>(faces[0].descriptor.size()), 1, CV_32F);
    const Signature* best = faces.data();
    for (double most = 0; const Signature& face : faces) {
        const double length = cv::norm(face.descriptor), weight = length / (1 + std::pow(face.blur / halving_blur, 2));
        sum += cv::Mat(face.descriptor) * weight;
        if (weight * length <= most) continue;
        most = weight * length;
        best = &face;
    }
    cv::normalize(sum, sum, cv::norm(best->descriptor));
    return {sum, best->blur, best->treatment};
}

void check_recogniser(const std::string& file, const Recogniser& maker, const Recogniser& wanted) {
    if (maker.fingerprint == wanted.fingerprint) return;
    throw std::runtime_error(
        fmt::format("{}: was made with the recogniser {} ({:.12}), and this run uses {} ({:.12}); "
                    "name the same --recogniser, or make the file again",
                    file, maker.name, maker.fingerprint, wanted.name, wanted.fingerprint));
}

}  // namespace unshimmer::recognise
