#include "nodes/recognise/calibration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <opencv2/core.hpp>
#include <stdexcept>
#include <utility>

#include "nodes/recognise/index.hpp"
#include "nodes/recognise/rates.hpp"

namespace unshimmer::recognise {

namespace {

constexpr double steps_in_decade = 4;
constexpr std::size_t fewest_faces_in_grade = 30;

/// A rate counts as measured when at least this many impostor pairs were accepted at it.
constexpr double fewest_false_accepts = 5;

/// Cuts the faces' range of blur into grades, passing over any cut that would leave too few faces on one side.
std::vector<float> blur_limits_for(std::span<const Entry> faces) {
    constexpr std::array cuts{0.03F, 0.045F, 0.065F, 0.095F};
    constexpr float headroom = 1.1F;
    std::vector<float> blurs;
    for (const Entry& face : faces) blurs.push_back(face.signature.blur);
    std::ranges::sort(blurs);

    std::vector<float> limits;
    std::size_t graded = 0;
    for (const float cut : cuts) {
        const std::size_t below = std::ranges::upper_bound(blurs, cut) - blurs.begin();
        if (std::min(below - graded, blurs.size() - below) < fewest_faces_in_grade) continue;
        limits.push_back(cut);
        graded = below;
    }
    // A few stray faces do not vouch for all the blur up to theirs.
    const float most = blurs[blurs.size() - 1 - (blurs.size() - graded) / fewest_faces_in_grade];
    limits.push_back(std::max(most * headroom, cuts.front()));
    return limits;
}

/// Each face's group: k-means on every person's sharpest face, since blurred ones would be grouped by their blur.
std::vector<int> look_alikes(std::span<const Entry> faces, int groups) {
    std::map<std::string_view, const Signature*> sharpest;
    for (const Entry& face : faces) {
        const Signature*& best = sharpest[face.name];
        if (best == nullptr || face.signature.blur < best->blur) best = &face.signature;
    }
    cv::Mat rows;
    cv::Mat labels;
    std::map<std::string_view, int> row_of;
    groups = std::min<int>(groups, sharpest.size());
    for (const auto& [name, signature] : sharpest) {
        row_of[name] = rows.rows;
        labels.push_back(rows.rows % groups);  // a fixed start, so that the result can be repeated
        rows.push_back(cv::Mat(signature->descriptor).reshape(1, 1));
        cv::normalize(rows.row(rows.rows - 1), rows.row(rows.rows - 1));
    }
    if (groups > 1) {
        cv::kmeans(rows, groups, labels, {cv::TermCriteria::MAX_ITER, 100, 0}, 1, cv::KMEANS_USE_INITIAL_LABELS);
    }
    std::vector<int> result;
    for (const Entry& face : faces) result.push_back(labels.at<int>(row_of[face.name]));
    return result;
}

struct Scores {
    std::vector<float> genuine;
    std::vector<float> impostor;
};

Cell measured(std::pair<std::size_t, std::size_t> grades, const Scores& scores) {
    Cell cell{grades.first, grades.second, scores.impostor.size(), scores.genuine.size()};
    cell.thresholds.push_back(-1);
    for (std::size_t step = 1; ladder_rate(step) * cell.impostor_pairs >= fewest_false_accepts; ++step) {
        cell.thresholds.push_back(threshold_for(scores.impostor, ladder_rate(step)));
    }
    const std::size_t matched = count_reaching(scores.genuine, threshold_for(scores.impostor, 0.01));
    cell.genuine_matched = rate_of(matched, cell.genuine_pairs).value;
    return cell;
}

}  // namespace

double ladder_rate(std::size_t step) { return std::pow(10.0, -static_cast<double>(step) / steps_in_decade); }

std::optional<float> Cell::threshold(double rate) const {
    const double step = std::max(0.0, -steps_in_decade * std::log10(rate) - 1e-9);
    if (step > static_cast<double>(thresholds.size()) - 1) return std::nullopt;
    const double below = std::floor(step);
    return std::lerp(thresholds[below], thresholds[std::ceil(step)], step - below);
}

std::optional<std::size_t> Calibration::grade(float blur) const {
    const auto limit = std::ranges::lower_bound(blur_limits, blur);
    if (limit == blur_limits.end()) return std::nullopt;
    return limit - blur_limits.begin();
}

const Cell* Calibration::cell(float blur, float other_blur) const {
    const auto worse = grade(std::max(blur, other_blur));
    const auto better = grade(std::min(blur, other_blur));
    const auto found =
        std::ranges::find_if(cells, [&](const Cell& c) { return c.worse == worse && c.better == better; });
    return found == cells.end() ? nullptr : &*found;
}

Calibration calibrate(std::span<const Entry> faces, int look_alike_groups) {
    if (faces.empty()) throw std::runtime_error("there are no faces to calibrate on");
    Calibration calibration{.blur_limits = blur_limits_for(faces)};
    const std::vector<int> group = look_alikes(faces, look_alike_groups);
    std::vector<std::optional<std::size_t>> grade;
    for (const Entry& face : faces) grade.push_back(calibration.grade(face.signature.blur));

    const Index index(faces);
    std::map<std::pair<std::size_t, std::size_t>, Scores> cells;
    for (std::size_t a = 0; a < faces.size(); ++a) {
        const std::vector<float> scores = index.scores(faces[a].signature);
        for (std::size_t b = 0; b < a; ++b) {
            if (group[a] != group[b] || !grade[a] || !grade[b] || faces[a].file == faces[b].file) continue;
            Scores& cell = cells[{std::max(*grade[a], *grade[b]), std::min(*grade[a], *grade[b])}];
            (faces[a].name == faces[b].name ? cell.genuine : cell.impostor).push_back(scores[b]);
        }
    }
    for (const auto& [grades, scores] : cells) {
        Cell cell = measured(grades, scores);
        if (cell.thresholds.size() > 1) calibration.cells.push_back(std::move(cell));
    }
    if (calibration.cells.empty()) {
        throw std::runtime_error(
            fmt::format("{} faces of {} people are too few to calibrate on; a false-accept rate "
                        "of 1 % takes at least 500 pairs of different people",
                        faces.size(), index.people().size()));
    }
    return calibration;
}

}  // namespace unshimmer::recognise
