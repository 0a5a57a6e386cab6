#include "nodes/recognise/index.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <unordered_map>
#include <utility>

namespace unshimmer::recognise {

namespace {

/// A face under the metric: two unit vectors, and the cosine between them.
struct View {
    const float* descriptor;
    const float* softened;
    float agreement;
    float blur;
};

float dot(const float* a, const float* b, int length) {
    float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(16)
    for (int i = 0; i < length; ++i) sum += a[i] * b[i];
    return sum;
}

float blur_matched_cosine(View sharper, View worse, int length) {
    if (sharper.blur > worse.blur) std::swap(sharper, worse);
    const float soft = softened_share(sharper.blur, worse.blur);
    const float sharp = 1 - soft;
    const float product = sharp * dot(sharper.descriptor, worse.descriptor, length) +
                          soft * dot(sharper.softened, worse.descriptor, length);
    const float norm = std::sqrt(sharp * sharp + soft * soft + 2 * sharp * soft * sharper.agreement);
    return std::clamp(product / std::max(norm, 1e-6F), -1.0F, 1.0F);
}

cv::Mat stacked(std::span<const Entry> entries, std::vector<float> Signature::* part) {
    cv::Mat rows;
    for (const Entry& entry : entries) rows.push_back(cv::Mat(entry.signature.*part).reshape(1, 1));
    return rows;
}

}  // namespace

Index::Index(std::span<const Entry> entries, Metric metric)
    : metric_(std::move(metric)),
      descriptors_(metric_.unit_rows(stacked(entries, &Signature::descriptor))),
      softened_(metric_.unit_rows(stacked(entries, &Signature::softened))) {
    std::unordered_map<std::string_view, std::size_t> known;
    for (int row = 0; const Entry& entry : entries) {
        const auto [person, is_new] = known.try_emplace(entry.name, people_.size());
        if (is_new) people_.push_back(entry.name);
        owners_.push_back(person->second);
        blurs_.push_back(entry.signature.blur);
        agreements_.push_back(dot(descriptors_.ptr<float>(row), softened_.ptr<float>(row), descriptors_.cols));
        ++row;
    }
}

std::vector<float> Index::scores(const Signature& face) const {
    cv::Mat rows;
    cv::vconcat(cv::Mat(face.descriptor).reshape(1, 1), cv::Mat(face.softened).reshape(1, 1), rows);
    rows = metric_.unit_rows(rows);
    const int length = rows.cols;
    CV_Assert(blurs_.empty() || length == descriptors_.cols);
    const View probe{rows.ptr<float>(0), rows.ptr<float>(1), dot(rows.ptr<float>(0), rows.ptr<float>(1), length),
                     face.blur};

    std::vector<float> result(blurs_.size());
    for (int i = 0; i < descriptors_.rows; ++i) {
        const View entry{descriptors_.ptr<float>(i), softened_.ptr<float>(i), agreements_[i], blurs_[i]};
        result[i] = blur_matched_cosine(entry, probe, length);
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

float score(const Signature& a, const Signature& b, const Metric& metric) {
    const Entry only{.signature = b};
    return Index({&only, 1}, metric).scores(a).front();
}

}  // namespace unshimmer::recognise
