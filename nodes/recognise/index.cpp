#include "nodes/recognise/index.hpp"

#include <algorithm>
#include <opencv2/core.hpp>
#include <unordered_map>

namespace unshimmer::recognise {

namespace {

float dot(const float* a, const float* b, int length) {
    float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
    for (int i = 0; i < length; ++i) sum += a[i] * b[i];
    return sum;
}

cv::Mat unit_row(const Signature& face) {
    cv::Mat row;
    cv::normalize(cv::Mat(face.descriptor).reshape(1, 1), row);
    return row;
}

}  // namespace

Index::Index(std::span<const Entry> entries) {
    std::unordered_map<std::string_view, std::size_t> known;
    for (const Entry& entry : entries) {
        const auto [person, is_new] = known.try_emplace(entry.name, people_.size());
        if (is_new) people_.push_back(entry.name);
        owners_.push_back(person->second);
        descriptors_.push_back(unit_row(entry.signature));
    }
}

std::vector<float> Index::scores(const Signature& face) const {
    const cv::Mat probe = unit_row(face);
    CV_Assert(descriptors_.empty() || probe.cols == descriptors_.cols);
    std::vector<float> result(descriptors_.rows);
    for (int i = 0; i < descriptors_.rows; ++i) {
        result[i] = std::clamp(dot(descriptors_.ptr<float>(i), probe.ptr<float>(), probe.cols), -1.0F, 1.0F);
    }
    return result;
}

std::vector<Candidate> Index::candidates(const Signature& face) const {
    std::vector<Candidate> result(people_.size(), {.score = -2});
    for (std::size_t entry = 0; const float score : scores(face)) {
        const std::size_t person = owners_[entry];
        if (score > result[person].score) result[person] = {person, entry, score};
        ++entry;
    }
    return result;
}

std::vector<Candidate> Index::search(const Signature& face, std::size_t top) const {
    const std::vector<Candidate> all = candidates(face);
    std::vector<Candidate> closest(std::min(top, all.size()));
    std::ranges::partial_sort_copy(all, closest, [](const Candidate& a, const Candidate& b) {
        return a.score != b.score ? a.score > b.score : a.person < b.person;
    });
    return closest;
}

float score(const Signature& a, const Signature& b) {
    const Entry only{.signature = b};
    return Index({&only, 1}).scores(a).front();
}

}  // namespace unshimmer::recognise
