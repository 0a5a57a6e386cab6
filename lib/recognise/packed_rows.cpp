#include "lib/recognise/packed_rows.hpp"

#include <algorithm>
#include <opencv2/core.hpp>
#include <utility>

namespace unshimmer::recognise {
namespace {

constexpr float row_steps = 127;
constexpr float probe_steps = 16383;  // of a unit vector, so that no sum leaves 32 bits

__attribute__((target_clones("avx2", "default"))) void multiply(const std::int8_t* rows, const std::int16_t* probe,
                                                                std::size_t length, std::span<float> products) {
    for (float& product : products) {
        std::int32_t sum = 0;
#pragma omp simd reduction(+ : sum)
        for (std::size_t i = 0; i < length; ++i) sum += static_cast<std::int16_t>(rows[i]) * probe[i];
        product = static_cast<float>(sum);
        rows += length;
    }
}

}  // namespace

PackedRows::PackedRows(std::span<const Signature* const> faces) {
    if (faces.empty()) return;
    const auto length = static_cast<int>(faces[0]->descriptor.size());
    cv::Mat mean = cv::Mat::zeros(1, length, CV_32F);
    for (const Signature* face : faces) mean += direction_of(*face);
    mean /= static_cast<double>(faces.size());
    centre = mean;

    values.resize(faces.size() * length);
    cv::Mat rest, unpacked;
    for (std::int8_t* next = values.data(); const Signature* face : faces) {
        cv::subtract(direction_of(*face), mean, rest);
        const double scale = std::max(cv::norm(rest, cv::NORM_INF), 1e-9) / row_steps;
        const cv::Mat row(1, length, CV_8S, std::exchange(next, next + length));
        rest.convertTo(row, CV_8S, 1 / scale);
        row.convertTo(unpacked, CV_32F, scale);
        scales.push_back(static_cast<float>(scale));
        error = std::max(error, static_cast<float>(cv::norm(unpacked, rest)));
    }
    error += std::sqrt(static_cast<float>(length)) / probe_steps;
}

std::vector<float> PackedRows::scores(const Signature& face) const {
    std::vector<float> all(scales.size());
    if (all.empty()) return all;
    check_length(face, centre.size());
    const cv::Mat probe = direction_of(face);
    const cv::Mat_<std::int16_t> whole = cv::Mat(probe * probe_steps);
    multiply(values.data(), whole[0], centre.size(), all);
    const auto shared = static_cast<float>(probe.dot(cv::Mat(centre).reshape(1, 1)));
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = all[i] * scales[i] * (1 / probe_steps) + shared;
    return all;
}

}  // namespace unshimmer::recognise
