#pragma once

#include <vector>

#include "lib/recognise/calibration/calibration.hpp"

namespace unshimmer::recognise {

/// A calibration file of version 1, which has thresholds for each two grades of blur. It rules nobody out.
class BlurCalibration : public Calibration {
public:
    struct Cell {
        std::size_t worse = 0;  ///< the grade of the more blurred face
        std::size_t better = 0;
        std::vector<float> thresholds;  ///< for a rate of 1, and then four steps to each tenfold fall
    };

    /// `blur_limits` has the most blur in each grade. Throws unless they and each cell's thresholds rise.
    BlurCalibration(std::vector<float> blur_limits, std::vector<Cell> cells);

    Standing standing_of(const Signature& face) const override { return {.blur = face.blur}; }
    Estimate<float> threshold(const Standing& a, const Standing& b, double rate) const override;

private:
    std::vector<float> blur_limits_;
    std::vector<Cell> cells_;
};

}  // namespace unshimmer::recognise
