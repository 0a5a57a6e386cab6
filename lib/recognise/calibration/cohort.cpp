#include "lib/recognise/calibration/cohort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>

// Stored calibrations were measured with these formulas and numbers. To change one takes a new version of the file.
namespace unshimmer::recognise {
namespace {

/// A crowd's level is that of this share of a cohort's faces, and its width reaches to the second share.
constexpr double closest_share = 1.0 / 600, next_share = 1.0 / 30;

constexpr double guard_from_loss = 0.1, guard_per_loss = 12;

/// Two faces that have both lost this much are not compared.
constexpr float hopeless_loss = 0.55F;

/// A face that has lost more is never ruled out, as its damage may be of a kind that costs far more than it seems to.
constexpr float most_loss_to_exclude = 0.3F;

double stretched(float score) { return std::atanh(std::clamp<double>(score, -0.999999, 0.999999)); }

}  // namespace

cv::Mat LossModel::features_of(const Signature& face) {
    constexpr float blur_unit = 0.05F, most_blur = 0.15F;
    const auto log_length = static_cast<float>(std::log(cv::norm(face.descriptor) + 1e-12));
    cv::Mat features;
    cv::hconcat(direction_of(face), cv::Matx13f(log_length, std::min(face.blur, most_blur) / blur_unit, 1), features);
    return features;
}

float LossModel::operator()(const Signature& face) const {
    check_length(face, weights.size() - 3);
    const auto treatment = treatments.find(face.treatment);
    const double loss =
        features_of(face).dot(cv::Mat(weights).reshape(1, 1)) + (treatment == treatments.end() ? 0 : treatment->second);
    return static_cast<float>(std::clamp(loss, 0.0, 1.0));
}

Crowd Cohort::crowd_round(const Signature& face, int left_out) const {
    const std::vector<float> scores = faces.scores(face);
    std::vector<float> best;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        if (people[i] == left_out) continue;
        if (i == 0 || people[i] != people[i - 1]) best.push_back(scores[i]);
        best.back() = std::max(best.back(), scores[i]);
    }
    const auto share = [&](double part, std::size_t least) {
        return 1 + std::max(static_cast<std::size_t>(part * scores.size()), least);
    };
    const std::size_t closest = share(closest_share, 2), next = share(next_share, 8);
    best.resize(std::max(best.size(), next), -1);
    std::ranges::partial_sort(best, best.begin() + next, std::greater());
    const auto mean = [&](std::size_t first, std::size_t end) {
        return std::transform_reduce(best.begin() + first, best.begin() + end, 0.0, std::plus(), stretched) /
               (end - first);
    };
    const double level = mean(1, closest);
    return {static_cast<float>(level), static_cast<float>(std::max(level - mean(closest, next), 1e-4))};
}

Standing CohortCalibration::standing_without(const Signature& face, int person) const {
    const bool is_measured = face.treatment.empty() || loss.treatments.contains(face.treatment);
    return {face.blur,
            loss(face),
            {cohorts[0].crowd_round(face, person), cohorts[1].crowd_round(face, person)},
            is_measured ? std::string_view() : face.treatment};
}

/// Each face's crowd among faces as good as the other, and then the mean of the two.
Crowd CohortCalibration::crowd_of(const Standing& a, const Standing& b) const {
    const auto facing = [&](const Standing& own, const Standing& other) {
        const float poor =
            std::clamp((other.loss - cohorts[0].loss) / std::max(cohorts[1].loss - cohorts[0].loss, 0.01F), 0.0F, 1.0F);
        return Crowd{std::lerp(own.crowds[0].level, own.crowds[1].level, poor),
                     std::lerp(own.crowds[0].width, own.crowds[1].width, poor)};
    };
    const Crowd first = facing(a, b), second = facing(b, a);
    return {(first.level + second.level) / 2, (first.width + second.width) / 2};
}

double CohortCalibration::excess(const Standing& a, const Standing& b, float score) const {
    const Crowd crowd = crowd_of(a, b);
    return (stretched(score) - crowd.level) / crowd.width;
}

double CohortCalibration::guard(const Standing& a, const Standing& b) {
    return guard_per_loss * std::max(0.0, std::min(a.loss, b.loss) - guard_from_loss);
}

double CohortCalibration::lowest_far() const { return std::pow(static_cast<double>(stranger_pairs), -1.5); }

double CohortCalibration::lowest_miss() const {
    return genuine.empty() ? 1 : 1 / (3 * static_cast<double>(genuine_people));
}

std::string CohortCalibration::why_unfit(const Standing& a, const Standing& b) const {
    if (const std::string_view treatment = a.unmeasured.empty() ? b.unmeasured : a.unmeasured; !treatment.empty()) {
        return fmt::format(
            "there is no calibration for these settings ({}); make one with `unshimmer calibrate` and the same "
            "options, or give --threshold",
            treatment);
    }
    if (std::max(a.blur, b.blur) > most_blur) return too_blurred(a, b);
    if (std::min(a.loss, b.loss) > hopeless_loss)
        return "too little evidence: the recogniser can make out next to nothing of either face";
    return "";
}

Estimate<float> CohortCalibration::threshold(const Standing& a, const Standing& b, double rate) const {
    if (std::string why = why_unfit(a, b); !why.empty()) return {.why_not = std::move(why)};
    if (rate < lowest_far()) return {.why_not = too_rare(rate, lowest_far())};
    const Crowd crowd = crowd_of(a, b);
    return {static_cast<float>(std::tanh(crowd.level + crowd.width * (strangers.value_at(rate) + guard(a, b))))};
}

std::optional<CohortCalibration::Genuine> CohortCalibration::genuine_for(const Standing& a, const Standing& b) const {
    if (genuine.empty() || !why_unfit(a, b).empty()) return {};
    const float quality = quality_of(a, b);
    const auto above = std::ranges::upper_bound(genuine, quality, {}, &Genuine::quality);
    if (above == genuine.begin()) return genuine.front();
    if (above == genuine.end()) return genuine.back();
    const Genuine& below = above[-1];
    const double share = (quality - below.quality) / (above->quality - below.quality);
    return Genuine{
        quality,
        {std::lerp(below.low.centre, above->low.centre, share), std::lerp(below.low.spread, above->low.spread, share)},
        std::lerp(below.high_spread, above->high_spread, share)};
}

double CohortCalibration::miss_chance(const Standing& a, const Standing& b, float score) const {
    constexpr float reach = 0.15F;  // below the poorest grade's mean quality
    const std::optional<Genuine> same = genuine_for(a, b);
    if (!same || std::max(a.loss, b.loss) > most_loss_to_exclude || quality_of(a, b) < genuine.front().quality - reach)
        return 1;
    return std::max(same->low.rate_beyond(excess(a, b, score)), lowest_miss());
}

std::optional<double> CohortCalibration::likelihood_ratio(const Standing& a, const Standing& b, float score) const {
    const std::optional<Genuine> same = genuine_for(a, b);
    if (!same) return {};
    // One person's pairs are two halves of Gaussians. The upper half counts as no narrower than the strangers'.
    const double value = excess(a, b, score), high = std::max(same->high_spread, strangers.spread),
                 low = -same->low.spread;
    const double off = (value - same->low.centre) / (value > same->low.centre ? high : low);
    const double ratio =
        std::exp(-off * off / 2 - std::log((low + high) / 2) - strangers.log_density(value - guard(a, b)));
    // No ratio is stronger than the pairs behind it can show.
    return std::clamp(ratio, lowest_miss(), static_cast<double>(stranger_pairs));
}

}  // namespace unshimmer::recognise
