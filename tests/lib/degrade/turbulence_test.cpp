#include "lib/degrade/turbulence.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "lib/degrade/zernike.hpp"
#include "lib/imaging/pixels.hpp"

namespace unshimmer::degrade {
namespace {

using std::numbers::pi;

cv::Mat white_noise(cv::RNG& random, cv::Size size, int type = CV_32F) {
    cv::Mat noise(size, type);
    random.fill(noise.reshape(1), cv::RNG::NORMAL, 0, 1);
    return noise;
}

cv::Mat texture(cv::Size size, int type = CV_32FC3) {
    cv::RNG random(5);
    cv::Mat picture;
    cv::GaussianBlur(white_noise(random, size, type), picture, {}, 2);
    return picture * 0.6 + cv::Scalar::all(0.5);
}

double correlation(const cv::Mat& a, const cv::Mat& b) { return a.dot(b) / (cv::norm(a) * cv::norm(b)); }

TEST(Zernike, DrawnCoefficientsHaveNollsVariancesAndCovariance) {
    const std::vector<Zernike> modes = zernike_modes(7);
    const cv::Mat mixing = noll_mixing(modes);
    const cv::Mat1d covariance(mixing * mixing.t());
    const std::array variances{0.448, 0.0232, 0.00618, 0.00245, 0.00119};
    for (int i = 0; modes[i].order <= 5; ++i) {
        EXPECT_NEAR(covariance(i, i) / variances[modes[i].order - 1], 1, 0.01) << "order " << modes[i].order;
    }
    const int defocus = 3;
    const int spherical = 11;
    ASSERT_EQ(modes[defocus].frequency, 0);
    ASSERT_EQ(modes[spherical].frequency, 0);
    EXPECT_NEAR(covariance(defocus, spherical), -0.00387, 0.00003);
}

TEST(Pupil, PhaseVarianceWithoutPistonAndTiltIsNolls) {
    const Pupil pupil(4);
    ASSERT_EQ(pupil.modes(), 35);
    cv::RNG random(1);
    const cv::Mat phases = pupil.phase(white_noise(random, {pupil.modes(), 4000}));
    EXPECT_NEAR(phases.dot(phases) / phases.total() / std::pow(4, 5.0 / 3), 0.134 - 0.013, 0.007);
}

TEST(Tilt, IsCorrelatedAlongAndAcrossAsTheorySays) {
    constexpr int aperture = 8;
    const TiltField field({12 * aperture, 12 * aperture}, aperture);
    const std::array separations{1, 2, 5};
    std::array<cv::Scalar, 3> along{};
    cv::Scalar variance;
    cv::RNG random(2);
    constexpr int draws = 600;
    for (int i = 0; i < draws; ++i) {
        const cv::Mat tilt = field(white_noise(random, field.noise_size(), CV_32FC2));
        variance += cv::mean(tilt.mul(tilt)) / draws;
        for (int s = 0; s < 3; ++s) {
            const int gap = separations[s] * aperture;
            const cv::Mat difference = tilt.colRange(gap, tilt.cols) - tilt.colRange(0, tilt.cols - gap);
            along[s] += cv::mean(difference.mul(difference)) / draws;
        }
    }
    EXPECT_NEAR(variance[0], 1, 0.06);
    EXPECT_NEAR(variance[1], 1, 0.06);
    const std::array<cv::Vec2d, 3> expected{{{0.558, 0.780}, {0.428, 0.630}, {0.312, 0.467}}};
    for (int s = 0; s < 3; ++s) {
        EXPECT_NEAR(1 - along[s][0] / 2, expected[s][0], 0.025) << "along, at " << separations[s];
        EXPECT_NEAR(1 - along[s][1] / 2, expected[s][1], 0.025) << "across, at " << separations[s];
    }
}

TEST(Turbulence, ShiftsAPictureByTheRmsOfTheory) {
    EXPECT_NEAR(rms_shift(1), 0.853, 0.002);

    // On a ramp of light, a change of value is a shift.
    cv::Mat1f ramp(64, 96);
    for (int x = 0; x < ramp.cols; ++x) ramp.col(x) = (x + 2) / 100.0;
    const cv::Mat scene = imaging::to_srgb(ramp);
    Turbulence air(ramp.size(), {.d_over_r0 = 3, .aperture_px = 16, .correlation = 0, .noise = 0}, 3);
    const cv::Rect middle(28, 0, 40, 64);
    double squares = 0;
    constexpr int frames = 200;
    for (int i = 0; i < frames; ++i) {
        squares += cv::norm(imaging::to_linear(air.film(scene))(middle), ramp(middle), cv::NORM_L2SQR);
    }
    EXPECT_NEAR(100 * std::sqrt(squares / frames / middle.area()) / (0.853 * std::pow(3, 5.0 / 6)), 1, 0.07);
}

TEST(Turbulence, LongExposureHasFriedsTransferFunction) {
    constexpr int side = 64;
    const std::array cycles{2, 4, 8, 12, 16};
    const auto wave = [&](int count) {
        cv::Mat1f row(1, side);
        for (int x = 0; x < side; ++x) row(x) = std::cos(2 * pi * count * x / (side - 1));  // its mirror continues it
        return cv::repeat(row, side, 1);
    };
    cv::Mat light(side, side, CV_32F, 0.5);
    for (const int count : cycles) light += 0.09 * wave(count);
    const cv::Mat scene = imaging::to_srgb(light);

    for (const double d_over_r0 : {0.0, 1.0, 3.0}) {
        Turbulence air(scene.size(), {.d_over_r0 = d_over_r0, .aperture_px = 22, .correlation = 0, .noise = 0}, 4);
        const int frames = d_over_r0 > 0 ? 300 : 1;
        cv::Mat exposure(scene.size(), CV_32F, -0.5);
        for (int i = 0; i < frames; ++i) exposure += imaging::to_linear(air.film(scene)) / frames;
        for (const int count : cycles) {
            const double u = 2.0 * count / (side - 1);
            const double expected =
                2 / pi * (std::acos(u) - u * std::sqrt(1 - u * u)) * std::exp(-3.44 * std::pow(d_over_r0 * u, 5.0 / 3));
            const cv::Mat whole_cycles = wave(count).colRange(1, side);
            const double found = exposure.colRange(1, side).dot(whole_cycles) / (0.09 * whole_cycles.dot(whole_cycles));
            EXPECT_NEAR(found, expected, 0.03) << "D/r0 " << d_over_r0 << ", u " << u;
        }
    }
}

TEST(Turbulence, FramesAreCorrelatedInTimeAsAsked) {
    cv::Mat1f ramp(64, 64);
    for (int x = 0; x < ramp.cols; ++x) ramp.col(x) = (x + 2) / 70.0;
    const cv::Mat scene = imaging::to_srgb(ramp);
    const cv::Rect middle(20, 0, 24, 64);
    for (const double asked : {0.0, 0.8}) {
        Turbulence air(scene.size(), {.d_over_r0 = 2, .aperture_px = 16, .correlation = asked, .noise = 0}, 6);
        cv::Mat shifts;
        for (int i = 0; i < 200; ++i) {
            shifts.push_back(cv::Mat(imaging::to_linear(air.film(scene))(middle) - ramp(middle)).reshape(1, 1));
        }
        EXPECT_NEAR(correlation(shifts.rowRange(1, 200), shifts.rowRange(0, 199)), asked, 0.08);
    }
}

TEST(Turbulence, KeepsAFlatFieldFlatAndAddsTheNoiseAsked) {
    const cv::Mat grey(70, 101, CV_32FC3, cv::Scalar::all(0.5));
    EXPECT_LT(cv::norm(Turbulence(grey.size(), {.noise = 0}, 1).film(grey), grey, cv::NORM_INF), 1e-3);
    const cv::Mat noisy = Turbulence(grey.size(), {.noise = 4}, 1).film(grey);
    EXPECT_NEAR(cv::norm(noisy, grey) / std::sqrt(grey.total() * 3) * 255, 4, 0.1);
}

TEST(Turbulence, TheSeedAloneDecidesTheFrames) {
    const cv::Mat scene = texture({48, 40});
    const auto frame = [&](int seed) { return Turbulence(scene.size(), {}, seed).film(scene); };
    EXPECT_EQ(cv::norm(frame(1), frame(1)), 0);
    EXPECT_GT(cv::norm(frame(1), frame(2), cv::NORM_INF), 0.05);
}

TEST(Turbulence, WindCarriesFrozenAirToTheRight) {
    const TiltField field({96, 32}, 16);
    cv::RNG random(3);
    const cv::Mat white = white_noise(random, field.noise_size(), CV_32FC2), before = field(white).clone();
    field.blow(white, 12);
    EXPECT_LT(cv::norm(field(white).colRange(12, 96), before.colRange(0, 84), cv::NORM_INF), 1e-3);
}

TEST(Turbulence, APanMovesThePictureAndTheExposureSmearsItOnlyThatWay) {
    const cv::Mat scene = texture({96, 48}, CV_32F);
    const auto second_frame = [&](double pan_px, double exposure) {
        Turbulence air(scene.size(), {.d_over_r0 = 0, .noise = 0, .pan_px = pan_px, .exposure = exposure}, 1);
        air.film(scene);
        return air.film(scene);
    };
    const cv::Mat fixed = second_frame(0, 1), panned = second_frame(9, 0);
    EXPECT_LT(cv::norm(panned.colRange(0, 87), fixed.colRange(9, 96), cv::NORM_INF), 1e-3);
    cv::Mat smear;
    cv::blur(imaging::to_linear(panned), smear, {9, 1});
    const cv::Range middle(8, 72);
    EXPECT_LT(cv::norm(second_frame(9, 1).colRange(middle), imaging::to_srgb(smear).colRange(middle), cv::NORM_INF),
              0.01);
}

TEST(Mount, ShakesByTheDeviationAsked) {
    Mount mount({200, 100}, 10, 0, 1);
    constexpr int frames = 4000;
    double squares = 0;
    for (int frame = 0; frame < frames; ++frame, mount.advance())
        squares += cv::norm(mount.offset() * cv::Vec3d(100, 50, 1), cv::NORM_L2SQR);
    EXPECT_NEAR(std::sqrt(squares / (2 * frames)), 10, 0.5);
}

TEST(Turbulence, TakesAnySizeAndSampling) {
    for (const cv::Size size : {cv::Size(1, 1), cv::Size(3, 50), cv::Size(97, 61)}) {
        for (const double sampling : {0.5, 1.0, 3.7}) {
            for (const double aperture_px : {1.0, 2000.0}) {
                const cv::Mat scene = texture(size * 2, CV_32F);
                const Conditions conditions{
                    .d_over_r0 = 9, .sampling = sampling, .aperture_px = aperture_px, .shrink = 2};
                const cv::Mat frame = Turbulence(scene.size(), conditions, 1).film(scene);
                EXPECT_EQ(frame.size(), size);
                EXPECT_TRUE(cv::checkRange(frame, true, nullptr, 0, 1.001));
            }
        }
    }
}

TEST(Path, GivesFriedsParameterForASphericalWave) {
    const Path path{.distance_m = 1000, .aperture_m = 0.1, .wavelength_m = 500e-9, .cn2 = 1e-14};
    EXPECT_NEAR(path.aperture_m / path.d_over_r0(), 0.03637, 0.0001);
    EXPECT_DOUBLE_EQ(path.nyquist_pixel_m(), 0.0025);
}

}  // namespace
}  // namespace unshimmer::degrade
