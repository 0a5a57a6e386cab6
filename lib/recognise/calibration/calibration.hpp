#pragma once

#include <array>
#include <optional>
#include <string>

#include "lib/recognise/signature.hpp"

namespace unshimmer::recognise {

/// How high the strangers who are most like a face score against it, as the inverse tanh of their scores.
struct Crowd {
    float level = 0;  ///< of the closest few
    float width = 1;  ///< how far the next closest fall short of that
};

/// What a calibration makes of one face.
struct Standing {
    float blur = 0;
    float loss = 0;  ///< the share of its likeness to a good photograph that damage has cost it, by estimate
    std::array<Crowd, 2> crowds;  ///< of good faces, and of poor ones
    std::string_view unmeasured;  ///< its treatment, if the calibration has no faces that had it. It is the signature's
};

/// A figure, or why there is none.
template <class Figure>
struct Estimate {
    std::optional<Figure> value;
    std::string why_not;
};

/// What the scores of one recogniser mean.
class Calibration {
public:
    virtual ~Calibration() = default;

    virtual Standing standing_of(const Signature& face) const = 0;

    /// The score that strangers like these two faces reach at this rate.
    virtual Estimate<float> threshold(const Standing& a, const Standing& b, double rate) const = 0;

    /// The chance that one person, on two days and at these qualities, scores no more than this. It is 1 if unknown.
    virtual double miss_chance(const Standing&, const Standing&, float /*score*/) const { return 1; }

    /// How many times as likely this score is for one person as for such strangers.
    virtual std::optional<double> likelihood_ratio(const Standing&, const Standing&, float /*score*/) const {
        return {};
    }

    /// The lowest `miss_chance` that it can vouch for.
    virtual double lowest_miss() const { return 1; }

    Recogniser recogniser;
    std::optional<std::string> method;  ///< the only one that it holds for, if it cannot tell treatments apart
};

/// The reasons that every kind of calibration may have for giving no threshold.
std::string too_blurred(const Standing& a, const Standing& b);
std::string too_rare(double rate, double lowest_rate);

}  // namespace unshimmer::recognise
