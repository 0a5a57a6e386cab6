#pragma once

#include <map>

#include "lib/recognise/calibration/calibration.hpp"
#include "lib/recognise/calibration/tail.hpp"
#include "lib/recognise/packed_rows.hpp"

namespace unshimmer::recognise {

/// Estimates a face's `loss` from the recogniser's own response: its descriptor's direction and length; and its blur.
struct LossModel {
    static cv::Mat features_of(const Signature& face);

    float operator()(const Signature& face) const;

    std::vector<float> weights;               ///< one for each feature
    std::map<std::string, float> treatments;  ///< those that were measured, with what each adds
};

/// Varied people's faces, of about one quality.
struct Cohort {
    /// `left_out` is one of `people`. The closest of the others is passed over too, as it may be the face's own person.
    Crowd crowd_round(const Signature& face, int left_out = -1) const;

    PackedRows faces;
    std::vector<int> people;  ///< whose each face is; one person's are next to each other
    float loss = 0;           ///< their mean
};

/// Sets each pair's score against the crowds of strangers round its two faces. On that scale, the `excess`, one
/// threshold serves every kind of person and picture (adaptive score normalisation; Matejka et al. 2017).
class CohortCalibration : public Calibration {
public:
    /// The excess of one person's pairs at about one `quality_of`.
    struct Genuine {
        float quality = 0;
        Tail low;
        double high_spread = 1;  ///< above `low`'s centre
    };

    Standing standing_of(const Signature& face) const override { return standing_without(face, -1); }
    Estimate<float> threshold(const Standing& a, const Standing& b, double rate) const override;
    double miss_chance(const Standing& a, const Standing& b, float score) const override;
    std::optional<double> likelihood_ratio(const Standing& a, const Standing& b, float score) const override;
    double lowest_miss() const override;
    double lowest_far() const;

    /// For a face of one of the cohorts' own people.
    Standing standing_without(const Signature& face, int person) const;

    double excess(const Standing& a, const Standing& b, float score) const;

    /// What is added to strangers' excess when both faces are poor. They may be poor in the same way, and in one that
    /// no cohort has.
    static double guard(const Standing& a, const Standing& b);

    static float quality_of(const Standing& a, const Standing& b) { return (1 - a.loss) * (1 - b.loss); }

    LossModel loss;
    std::array<Cohort, 2> cohorts;  ///< the better half of the faces, and the worse
    float most_blur = 0;
    Tail strangers;                ///< of the excess among people who look alike, less the `guard`
    std::vector<Genuine> genuine;  ///< by rising quality; none if too few people had several files
    std::size_t stranger_pairs = 0, genuine_people = 0;

private:
    Crowd crowd_of(const Standing& a, const Standing& b) const;
    std::string why_unfit(const Standing& a, const Standing& b) const;
    std::optional<Genuine> genuine_for(const Standing& a, const Standing& b) const;
};

}  // namespace unshimmer::recognise
