#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>
#include <vector>

#include "lib/degrade/pupil.hpp"
#include "lib/pairs/dice.hpp"

namespace unshimmer::pairs {

/// A filmed pair costs as much as twenty others.
inline constexpr double usual_filmed_share = 0.04;

/// The degradations that the networks learn to undo. Their strengths are shares of the face, whatever its size in
/// pixels. Any number of threads may use one object.
class Spoiler {
public:
    /// `filmed_share` of the mix is `filmed`, in place of as much of `averaged`.
    explicit Spoiler(double filmed_share);

    /// Which kind one face of the mix gets.
    std::string_view draw_kind(Dice& dice) const;

    /// The same for the mix that a recogniser learns from.
    std::string_view draw_kind_for_range(Dice& dice) const;

    /// A square CV_8UC3 face, degraded, at its own size. The kinds are:
    /// - `elastic`: ElasticAug, with a wider range of blur and a gentler warp than the papers';
    /// - `turbulence`: one frame through Kolmogorov turbulence;
    /// - `averaged`: many such frames, as if registered and averaged: an even blur, with little warp or noise;
    /// - `filmed`: the real thing, at many times the cost: see `filmed_and_fused`;
    /// - `deconvolved`, `still`: the last two, after `deconvolve`;
    /// - `recorded`, `damaged`, `no-face`: see damage.hpp;
    /// - `mild`: a small or a good face, with little blur;
    /// - `lttgan`, `atddpm` and `blind`: the presets of `elastic-degrade`.
    cv::Mat operator()(const cv::Mat& face, std::string_view kind, Dice& dice) const;

private:
    cv::Mat one_frame(const cv::Mat& face, Dice& dice) const;
    cv::Mat averaged(const cv::Mat& face, Dice& dice) const;
    cv::Mat deconvolved(const cv::Mat& face, Dice& dice) const;
    cv::Mat evenly_blurred(const cv::Mat& face, double d_over_r0, Dice& dice) const;
    cv::Mat psf(double d_over_r0, int exposures, Dice& dice) const;

    double filmed_share_;
    std::vector<degrade::Pupil> pupils_;  ///< at even steps of D/r0, as making one costs more than a pair
};

}  // namespace unshimmer::pairs
