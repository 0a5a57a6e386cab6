#include "lib/fusion/blur.hpp"

#include <cmath>
#include <limits>
#include <numbers>
#include <opencv2/core.hpp>

namespace unshimmer::fusion {
namespace {

/// A sharp picture's power falls as the frequency to these powers, from about `subject_knee` rings on.
constexpr double face_slope = 2.8;
constexpr double scene_slope = 2.2;
constexpr double subject_knee = 1.4;

/// The fit is drawn towards the falloff that turbulence usually leaves, by this weight against the rings'.
constexpr double usual_falloff = 3;
constexpr double falloff_weight = 10;

/// One ring's evidence: the logarithm of its power, less noise, over that of a sharp subject.
struct Sample {
    double ring, excess, weight;
};

std::vector<Sample> samples_of(const Rings& power, const Rings& noise, int end, Subject subject) {
    constexpr int first = 2;  // below this lies only the lighting
    std::vector<Sample> samples;
    for (int ring = first, step = 1; ring < end; ring += step, step = 1 + ring / 16) {
        if (power[ring] <= noise[ring]) continue;
        const double signal = power[ring] - noise[ring];
        // Each octave counts alike, but for the lowest, which hold few frequencies, and those that are mostly noise.
        const double weight = 8.0 * step * ring / ((ring + 4) * (ring + 6)) * std::pow(signal / power[ring], 4);
        samples.push_back({double(ring), std::log(signal / Blur{subject, 1}.sharp_power(ring)), weight});
    }
    return samples;
}

}  // namespace

double Blur::transfer(double ring) const { return std::pow(1 + ring * ring / (knee * knee), -falloff / 2); }

double Blur::sharp_power(double ring) const {
    return contrast * std::pow(std::hypot(ring, subject_knee), subject == Subject::face ? -face_slope : -scene_slope);
}

double Blur::width() const {
    if (falloff == 0) return 0;
    const double halved_ring = knee * std::sqrt(std::pow(4, 1 / falloff) - 1);
    return std::sqrt(std::numbers::ln2 / 2) / (std::numbers::pi * halved_ring);
}

Blur fit_blur(const Rings& power, const Rings& noise, int end, Subject subject) {
    constexpr double least_knee = 2, knee_step = 1.02;
    const std::vector<Sample> samples = samples_of(power, noise, end, subject);
    Blur best;
    if (samples.size() < 3) return best;

    // For a given knee, the logarithm of the power is linear in that of the contrast and in the falloff.
    double least_cost = std::numeric_limits<double>::infinity();
    for (int step = 0; least_knee * std::pow(knee_step, step) < 8 * end; ++step) {
        const Blur unit{.knee = least_knee * std::pow(knee_step, step), .falloff = 2};
        const double pull = falloff_weight / (usual_falloff * usual_falloff);
        cv::Matx22d normal(0, 0, 0, pull);
        cv::Vec2d target(0, pull * usual_falloff);
        double cost = 0;
        for (const auto& [ring, excess, weight] : samples) {
            const cv::Vec2d terms(1, std::log(unit.transfer(ring)));
            normal += terms * terms.t() * weight;
            target += terms * (excess * weight);
            cost += excess * excess * weight;
        }
        const cv::Vec2d solution = normal.inv() * target;
        cost -= solution.dot(target);
        if (cost >= least_cost || solution[1] < 0) continue;
        least_cost = cost;
        best = {subject, std::exp(solution[0]), unit.knee, solution[1]};
    }
    return best;
}

}  // namespace unshimmer::fusion
