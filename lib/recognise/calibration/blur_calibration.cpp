#include "lib/recognise/calibration/blur_calibration.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace unshimmer::recognise {

BlurCalibration::BlurCalibration(std::vector<float> blur_limits, std::vector<Cell> cells)
    : blur_limits_(std::move(blur_limits)), cells_(std::move(cells)) {
    if (blur_limits_.empty() || !std::ranges::is_sorted(blur_limits_))
        throw std::runtime_error("its blur limits do not rise");
    for (const Cell& cell : cells_) {
        if (cell.thresholds.empty() || !std::ranges::is_sorted(cell.thresholds))
            throw std::runtime_error("a cell's thresholds do not rise");
    }
}

Estimate<float> BlurCalibration::threshold(const Standing& a, const Standing& b, double rate) const {
    constexpr double steps_in_decade = 4;
    const auto grade = [&](float blur) -> std::size_t {
        return std::ranges::lower_bound(blur_limits_, blur) - blur_limits_.begin();
    };
    const auto cell = std::ranges::find_if(cells_, [&](const Cell& each) {
        return each.worse == grade(std::max(a.blur, b.blur)) && each.better == grade(std::min(a.blur, b.blur));
    });
    if (cell == cells_.end()) return {.why_not = too_blurred(a, b)};

    const double step = std::max(0.0, -steps_in_decade * std::log10(rate) - 1e-9), below = std::floor(step);
    const auto last = static_cast<double>(cell->thresholds.size() - 1);
    if (step > last) return {.why_not = too_rare(rate, std::pow(10, -last / steps_in_decade))};
    return {std::lerp(cell->thresholds[below], cell->thresholds[std::ceil(step)], step - below)};
}

}  // namespace unshimmer::recognise
