#include "nodes/recognise/index.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>
#include <unordered_map>
#include <utility>

namespace unshimmer::recognise {

namespace {

/// A face as two unit vectors, and the cosine between them.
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

cv::Mat unit_rows(std::span<const Entry> entries, std::vector<float> Signature::* part) {
    cv::Mat rows;
    for (const Entry& entry : entries) rows.push_back(cv::Mat(entry.signature.*part).reshape(1, 1));
    for (int i = 0; i < rows.rows; ++i) cv::normalize(rows.row(i), rows.row(i));
    return rows;
}

}  // namespace

Index::Index(std::span<const Entry> entries)
    : descriptors_(unit_rows(entries, &Signature::descriptor)), softened_(unit_rows(entries, &Signature::softened)) {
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
    std::vector<float> descriptor;
    std::vector<float> softened;
    cv::normalize(face.descriptor, descriptor);
    cv::normalize(face.softened, softened);
    const auto length = static_cast<int>(descriptor.size());
    CV_Assert(softened.size() == descriptor.size() && (blurs_.empty() || length == descriptors_.cols));
    const View probe{descriptor.data(), softened.data(), dot(descriptor.data(), softened.data(), length), face.blur};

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

float score(const Signature& a, const Signature& b) {
    const Entry only{.signature = b};
    return Index({&only, 1}).scores(a).front();
}

}  // namespace unshimmer::recognise
