#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <vector>

#include "lib/face/crop.hpp"
#include "lib/face/detector.hpp"

/// The clean faces that the prior and the restorers learn from.
namespace unshimmer::pairs {

struct Portrait {
    std::filesystem::path file;
    face::Placement placement;
    cv::Mat crop;  ///< CV_8UC3; empty if it is not kept in memory
    double tone;   ///< the mean of the nose and cheeks, of 255

    /// The crop, from memory or else from the file. Both are the same.
    cv::Mat pixels() const;
};

/// What one picture gave.
struct Harvest {
    std::vector<Portrait> portraits;
    int too_small = 0;
    int unfit = 0;  ///< faces that are doubtful, turned away or cut by the picture's edge
};

/// What a face must be, to be learned from.
struct Fitness {
    double most_enlargement;
    double least_share_inside;  ///< of its crop, in the picture
};

/// Cuts out the faces of a picture that are fit to learn from, on the FFHQ template. With no detector the picture is
/// one such crop already. Crops are up to a quarter larger than `size`, so that augmenting does not soften them.
/// Throws if the file is unusable.
Harvest harvest(const std::filesystem::path& file, const std::optional<face::Detector>& detector, int size,
                const Fitness& fitness);

/// Weights that draw the rarer skin tones more often: the number of faces of about that tone, to the power -0.4.
std::vector<double> tone_weights(std::span<const Portrait> portraits);

}  // namespace unshimmer::pairs
