#include "lib/fusion/filter.hpp"

#include <gtest/gtest.h>

#include "lib/fusion/spread_burst.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/network/store/catalogue.hpp"
#include "tests/lib/fusion/bursts.hpp"

namespace unshimmer::fusion {
namespace {

using test::rms;

class Filter : public testing::Test {
protected:
    static LearnedFilter filter_on(network::Backend backend) {
        return {network::read_safetensors(network::find_model("filter")), backend};
    }

    static Fused still_of(const cv::Mat& picture) {
        SpreadBurst burst(0);
        for (const cv::Mat& frame : test::filmed(picture, 32, 3)) burst.add(frame, cv::Matx23d::eye());
        return burst.still().fused.value();
    }

    const LearnedFilter filter = filter_on(network::backend_for("fp32"));
    const cv::Mat scene = imaging::resample(imaging::to_float(test::portrait()), {150, 134});
    const Fused fused = still_of(scene);
    const cv::Mat soft = imaging::to_srgb(fused.light);
    const Evidence evidence = evidence_of(fused, Subject::scene);
};

TEST_F(Filter, BringsAFusedSceneCloserToTheTruthThanWienersDoes) {
    EXPECT_LT(rms(filter(soft, evidence).crop, scene), 0.9 * rms(deconvolve(soft, evidence).crop, scene));
}

TEST_F(Filter, IsTheSameOnEveryBackEnd) {
    const cv::Mat expected = filter(soft, evidence).crop;
    for (const network::Backend backend : network::available_backends()) {
        EXPECT_LT(rms(filter_on(backend)(soft, evidence).crop, expected), backend.has_16_bits() ? 1e-3 : 1e-5)
            << to_string(backend);
    }
}

TEST_F(Filter, LeavesASceneThatDoesNotShimmerExactlyAsItIs) {
    Evidence calm = evidence;
    calm.shimmer_px = 0.05;
    EXPECT_EQ(cv::norm(filter(soft, calm).crop, soft), 0);
}

TEST_F(Filter, DrawsNothingOnAFlatPictureAndGivesGreyNoColour) {
    const cv::Mat flat(soft.size(), CV_32FC3, cv::Scalar(0.2, 0.5, 0.7));
    EXPECT_LT(cv::norm(filter(flat, evidence).crop, flat, cv::NORM_INF), 1e-4);
    const cv::Mat result = filter(imaging::converted(imaging::luma(soft), CV_32FC3), evidence).crop;
    EXPECT_LT(cv::norm(result, imaging::converted(imaging::luma(result), CV_32FC3), cv::NORM_INF), 1e-4);
}

TEST_F(Filter, LeavesNoSeamBetweenTiles) {
    const cv::Rect period(0, 0, 144, 128);  // a multiple of the network's largest stride
    const Evidence repeated{1, cv::repeat(fused.noise(period), 1, 8), fused.shimmer_px, Subject::scene,
                            cv::Mat(1, 1, CV_32F, 30.0)};
    const cv::Mat result = filter(cv::repeat(soft(period), 1, 8), repeated).crop;
    const cv::Rect across_seam(4 * 144 - 16, 0, 32, 128);
    EXPECT_LT(rms(result(across_seam), result(across_seam - cv::Point(2 * 144, 0))), 0.006);
}

}  // namespace
}  // namespace unshimmer::fusion
