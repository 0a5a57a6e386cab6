// Films each clip through simulated air. The air is set by `strength`, `sampling` and `aperture`, or worked out from a
// path when `cn2` is given. The run's report has each clip's conditions under `turbulence`.

#include <fmt/format.h>

#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "kit/lent_stream.hpp"
#include "lib/degrade/operations.hpp"
#include "lib/degrade/turbulence.hpp"

namespace unshimmer::degrade {
namespace {

constexpr Conditions defaults;
constexpr Range strengths{0, 20}, samplings{0.25, 16};

void check(const char* what, double value, Range range, const char* remedy) {
    if (value >= range.min && value <= range.max) return;
    throw std::runtime_error(fmt::format("this path gives {} of {:.3g}, which is outside {:g} to {:g}; {}", what, value,
                                         range.min, range.max, remedy));
}

struct TurbulenceNode {
    static constexpr auto name = "turbulence";
    static constexpr auto help = "Blurs and warps frames as turbulent air does, and adds a sensor's noise.";

    Param<double> strength{"strength", defaults.d_over_r0, strengths, "D/r0: the aperture over Fried's parameter"};
    Param<double> sampling{"sampling", defaults.sampling, samplings, "pixels in a Nyquist pixel of the lens"};
    Param<double> aperture{"aperture", defaults.aperture_px, {8, 1e5}, "the aperture's width on the subject", "px"};
    Param<double> correlation{
        "correlation", defaults.correlation, {0, 1}, "the correlation of the air from one frame to the next"};
    Param<double> noise{"noise", defaults.noise, {0, 255}, "the sensor's standard deviation", "levels of 255"};
    Param<double> sway{"sway", defaults.sway_px, {0, 1000}, "how far the subject drifts to each side", "px"};
    Param<double> shrink{"shrink", defaults.shrink, {1, 64}, "make the frames this many times smaller first"};
    Param<double> shake{"shake", defaults.shake_px, {0, 1000}, "the camera's shake, as a standard deviation", "px"};
    Param<double> pan{"pan", defaults.pan_px, {-1000, 1000}, "how fast the camera turns to the right", "px a frame"};
    Param<double> wind{"wind", defaults.wind_px, {-1000, 1000}, "how fast the warp blows to the right", "px a frame"};
    Param<double> exposure{
        "exposure", defaults.exposure, {0, 1}, "the share of each frame's time in which movement blurs the picture"};
    Param<std::optional<double>> cn2{
        "cn2", std::nullopt, {0, 1e-10}, "set the air by its path, in place of strength and aperture", "m^(-2/3)"};
    Param<double> distance{"distance", 1000.0, {1, 1e6}, "with cn2: the distance from the lens to the subject", "m"};
    Param<double> diameter{"diameter", 0.1, {1e-3, 10}, "with cn2: the aperture's diameter", "m"};
    Param<double> wavelength{"wavelength", 550.0, {200, 15000}, "with cn2: the light's wavelength", "nm"};
    Param<std::optional<double>> pixel{
        "pixel", std::nullopt, {1e-3, 1e4}, "with cn2: a pixel's width on the subject, in place of sampling", "mm"};
    Input frame{"frame", "frame", needs("image")};
    Output filmed{"frame", "frame"};

    Conditions conditions;

    void setup(Call& call) {
        if (has_queues()) call.use_stream();
        conditions = {strength, sampling, aperture, correlation, noise, sway, shrink, shake, pan, wind, exposure};
        if (!*cn2) return;
        const Path path{distance, diameter, wavelength * 1e-9, **cn2};
        const double pixel_m = *pixel ? **pixel * 1e-3 : path.nyquist_pixel_m() / sampling;
        conditions.d_over_r0 = path.d_over_r0();
        conditions.sampling = path.nyquist_pixel_m() / pixel_m;
        conditions.aperture_px = diameter / pixel_m;
        check("a D/r0", conditions.d_over_r0, strengths, "lower `cn2`, `distance` or `diameter`");
        if (*pixel) check("a sampling", conditions.sampling, samplings, "change `pixel`, or leave it out");
    }

    std::optional<Turbulence> open(Call& call) const {
        call.note("turbulence", Value::record({{"d_over_r0", conditions.d_over_r0},
                                               {"sampling", conditions.sampling},
                                               {"aperture_px", conditions.aperture_px}}));
        return std::nullopt;
    }

    void process(std::optional<Turbulence>& air, Call& call) const {
        const auto film = [&](const auto& scene) {
            if (!air || air->scene_size() != scene.size())
                air.emplace(scene.size(), conditions, call.seed(call.tick()));
            return operations::at_depth(air->film(operations::at_depth(scene, CV_32F)), scene.depth());
        };
        const Frame& clean = call.get(frame);
        call.set(filmed, clean.with("image", changed_image(call, clean, film)));
    }
};

}  // namespace

UNSHIMMER_NODE(TurbulenceNode)

}  // namespace unshimmer::degrade
