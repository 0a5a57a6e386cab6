#include "lib/recognise/calibration/calibrate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <opencv2/core.hpp>
#include <set>
#include <stdexcept>

#include "lib/recognise/evaluate/rates.hpp"

namespace unshimmer::recognise {
namespace {

constexpr std::size_t fewest_people = 30, fewest_in_group = 50, most_faces = 24'000;
constexpr std::size_t most_cohort_faces = 8192, most_cohort_bytes = 2'500'000;

/// A tail is fitted where at least this many pairs lie beyond, and no further out than these rates. Rarer strangers
/// are often one person under two names.
constexpr double fewest_beyond = 5, stranger_rate = 1e-3, genuine_rate = 0.01;

struct Face {
    const Signature* signature;
    const Signature* original;  ///< what it would be without damage, as far as is known
    std::string_view file;
    int person;
    Standing standing;
};

/// Each person's faces are next to each other.
std::vector<Face> faces_of(std::span<const Entry> entries) {
    std::map<std::string_view, std::vector<const Entry*>> people;
    for (const Entry& entry : entries) people[entry.name].push_back(&entry);
    if (people.size() < fewest_people) {
        throw std::runtime_error(
            fmt::format("{} people are too few to calibrate on: it takes {} at least, and hundreds to do well. A "
                        "person is a subfolder, or a file outside any",
                        people.size(), fewest_people));
    }
    std::vector<Face> faces;
    for (int person = 0; const auto& [name, own] : people) {
        const Entry* sharpest = std::ranges::min(
            own, {}, [](const Entry* entry) { return std::pair(entry->raw.has_value(), entry->signature.blur); });
        for (const Entry* entry : own) {
            const Entry* first = *std::ranges::find(own, entry->file, &Entry::file);
            const Signature* original = &(first->raw ? sharpest : first)->signature;
            faces.push_back({&entry->signature, original, entry->file, person});
            if (entry->raw) faces.push_back({&*entry->raw, original, entry->file, person});
        }
        ++person;
    }
    return faces;
}

/// At most `most` of the faces, drawn at random but kept in order.
std::vector<Face> thinned(std::span<const Face> faces, std::size_t most) {
    cv::RNG random(1);
    std::vector<Face> kept;
    for (std::size_t i = 0; i < faces.size(); ++i) {
        if (random(static_cast<unsigned>(faces.size() - i)) < most - kept.size()) kept.push_back(faces[i]);
    }
    return kept;
}

/// A ridge regression on how far each face has turned from its original, as seen from the originals' mean.
LossModel fit_loss(std::span<const Face> faces) {
    cv::Mat features, originals, middle;
    for (const Face& face : faces) {
        features.push_back(LossModel::features_of(*face.signature));
        originals.push_back(direction_of(*face.original));
    }
    cv::reduce(originals, middle, 0, cv::REDUCE_AVG);
    cv::Mat1f losses(features.rows, 1);
    for (int i = 0; i < features.rows; ++i) {
        const cv::Mat own = features.row(i).colRange(0, middle.cols) - middle, original = originals.row(i) - middle;
        losses(i) = static_cast<float>(1 - own.dot(original) / (cv::norm(own) * cv::norm(original) + 1e-12));
    }

    cv::Mat wide, products, weights;
    features.convertTo(wide, CV_64F);
    products = wide.t() * wide;
    products.diag() += 1e-6;
    products.diag().rowRange(0, middle.cols) += 1 - middle.dot(middle);
    cv::solve(products, wide.t() * cv::Mat1d(losses), weights, cv::DECOMP_CHOLESKY);
    LossModel model{cv::Mat1f(weights)};

    const cv::Mat1f unexplained = losses - features * cv::Mat1f(weights);
    std::map<std::string, std::vector<float>> by_treatment;
    for (int i = 0; i < features.rows; ++i) by_treatment[faces[i].signature->treatment].push_back(unexplained(i));
    by_treatment.erase("");
    for (const auto& [treatment, each] : by_treatment)
        model.treatments[treatment] = std::max(0.0F, static_cast<float>(cv::mean(each)[0]));
    return model;
}

std::array<Cohort, 2> cohorts_of(std::span<const Face> all, const LossModel& loss) {
    const std::size_t room = std::min(most_cohort_faces, most_cohort_bytes / all[0].signature->descriptor.size());
    std::vector<Face> faces = thinned(all, room);
    for (Face& face : faces) face.standing.loss = loss(*face.signature);
    std::ranges::stable_sort(faces, {}, [](const Face& face) { return face.standing.loss; });
    std::array<Cohort, 2> cohorts;
    const std::array halves{std::span(faces).first(faces.size() / 2), std::span(faces).subspan(faces.size() / 2)};
    for (std::size_t i = 0; i < halves.size(); ++i) {
        std::ranges::stable_sort(halves[i], {}, &Face::person);
        std::vector<const Signature*> signatures;
        for (const Face& face : halves[i]) {
            signatures.push_back(face.signature);
            cohorts[i].people.push_back(face.person);
            cohorts[i].loss += face.standing.loss / static_cast<float>(halves[i].size());
        }
        cohorts[i].faces = PackedRows(signatures);
    }
    return cohorts;
}

/// K-means on each person's best face, since poor ones would be grouped by their damage.
std::vector<std::vector<const Face*>> look_alikes(std::span<const Face> faces, int most_groups) {
    std::map<int, const Face*> best;
    for (const Face& face : faces) {
        if (const Face*& known = best[face.person]; !known || face.standing.loss < known->standing.loss) known = &face;
    }
    const int count = std::clamp(static_cast<int>(best.size() / fewest_in_group), 1, most_groups);
    cv::Mat rows, labels;
    std::map<int, int> row_of;
    for (const auto& [person, face] : best) {
        row_of[person] = rows.rows;
        labels.push_back(rows.rows % count);  // a fixed start, so that the result can be repeated
        rows.push_back(direction_of(*face->signature));
    }
    if (count > 1)
        cv::kmeans(rows, count, labels, {cv::TermCriteria::MAX_ITER, 100, 0}, 1, cv::KMEANS_USE_INITIAL_LABELS);
    std::vector<std::vector<const Face*>> groups(count);
    for (const Face& face : faces) groups[labels.at<int>(row_of[face.person])].push_back(&face);
    return groups;
}

double excess_of(const CohortCalibration& calibration, const Face& a, const Face& b) {
    return calibration.excess(a.standing, b.standing, score(*a.signature, *b.signature));
}

/// The strictest tail of three: where neither face is poor, one is, or both are. It is then moved up to where it holds
/// for the good faces of every group that is large enough to measure.
void fit_strangers(std::span<const Face> faces, int groups, CohortCalibration& calibration) {
    const float poor = (calibration.cohorts[0].loss + calibration.cohorts[1].loss) / 2;
    constexpr double checked_rate = 0.01;
    constexpr std::ptrdiff_t fewest_checked = 2000;
    std::array<std::vector<float>, 3> cells;
    double strictest = std::numeric_limits<double>::lowest();
    for (const std::vector<const Face*>& group : look_alikes(faces, groups)) {
        const std::ptrdiff_t first = std::ssize(cells[0]);
        for (std::size_t i = 0; i < group.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const Face &a = *group[i], &b = *group[j];
                if (a.person == b.person) continue;
                cells.at(int{a.standing.loss > poor} + int{b.standing.loss > poor})
                    .push_back(static_cast<float>(excess_of(calibration, a, b) -
                                                  CohortCalibration::guard(a.standing, b.standing)));
            }
        }
        if (std::ssize(cells[0]) - first < fewest_checked) continue;
        strictest =
            std::max<double>(strictest, threshold_for({cells[0].begin() + first, cells[0].end()}, checked_rate));
    }
    const std::size_t largest = std::ranges::max(cells, {}, &std::vector<float>::size).size();
    std::vector<Tail> tails;
    for (std::vector<float>& cell : cells) {
        calibration.stranger_pairs += cell.size();
        const double rate = std::max(stranger_rate, fewest_beyond / static_cast<double>(cell.size()));
        if (cell.size() == largest || rate <= 0.01) tails.push_back(Tail::upper(std::move(cell), std::min(rate, 0.05)));
    }
    calibration.strangers = std::ranges::max(tails, {}, [](const Tail& tail) { return tail.value_at(checked_rate); });
    calibration.strangers.centre += std::max(0.0, strictest - calibration.strangers.value_at(checked_rate));
}

/// In grades of quality with equally many pairs.
void fit_genuine(std::span<const Face> faces, CohortCalibration& calibration) {
    constexpr std::size_t most_grades = 8, pairs_in_grade = 500, most_partners = 32;
    std::vector<std::pair<float, float>> pairs;  // quality and excess
    std::set<int> people;
    for (std::size_t i = 0; i < faces.size(); ++i) {
        for (std::size_t j = i + 1; j < std::min(faces.size(), i + most_partners) && faces[j].person == faces[i].person;
             ++j) {
            if (faces[i].file == faces[j].file) continue;
            pairs.emplace_back(CohortCalibration::quality_of(faces[i].standing, faces[j].standing),
                               excess_of(calibration, faces[i], faces[j]));
            people.insert(faces[i].person);
        }
    }
    calibration.genuine_people = people.size();
    if (people.size() < fewest_people) return;

    std::ranges::sort(pairs);
    const std::size_t grades = std::clamp<std::size_t>(pairs.size() / pairs_in_grade, 1, most_grades);
    for (std::size_t grade = 0; grade < grades; ++grade) {
        std::vector<float> qualities, values;
        for (std::size_t i = grade * pairs.size() / grades; i < (grade + 1) * pairs.size() / grades; ++i) {
            qualities.push_back(pairs[i].first);
            values.push_back(pairs[i].second);
        }
        const Tail low =
            Tail::lower(values, std::clamp(fewest_beyond / static_cast<double>(values.size()), genuine_rate, 0.05));
        calibration.genuine.push_back(
            {static_cast<float>(cv::mean(qualities)[0]), low, threshold_for(values, 0.16) - low.centre});
    }
}

}  // namespace

CohortCalibration calibrate(std::span<const Entry> entries, int look_alike_groups) {
    std::vector<Face> faces = thinned(faces_of(entries), most_faces);
    CohortCalibration calibration;
    calibration.loss = fit_loss(faces);
    calibration.cohorts = cohorts_of(faces, calibration.loss);
    std::vector<float> blurs;
    for (Face& face : faces) {
        face.standing = calibration.standing_without(*face.signature, face.person);
        blurs.push_back(face.standing.blur);
    }
    // A few stray faces do not vouch for all the blur up to theirs.
    calibration.most_blur = std::max(1.2F * threshold_for(blurs, 0.005), 0.05F);
    fit_strangers(faces, look_alike_groups, calibration);
    fit_genuine(faces, calibration);
    return calibration;
}

}  // namespace unshimmer::recognise
