// The expected values are those of scikit-image 0.26 (PSNR; SSIM with Gaussian weights on MATLAB's grey), BasicSR 1.4.2
// (NIQE), lpips 0.1.4 and SciPy's sqrtm (FID), for the same pictures and weights.

#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/measure/feature_model.hpp"
#include "lib/measure/frechet.hpp"
#include "lib/measure/lpips.hpp"
#include "lib/measure/niqe.hpp"
#include "lib/network/store/catalogue.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/lib/measure/made_weights.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::measure {
namespace {

using network::Backend;
using test::error_of;
using testing::HasSubstr;

/// The weights that `model fetch` got, if it has been run.
std::optional<network::Weights> fetched(const std::string& name, std::string_view prefix = "") {
    const std::filesystem::path path = network::fetched_models_folder() / (name + ".safetensors");
    return std::filesystem::exists(path) ? std::optional(network::read_safetensors(path, prefix)) : std::nullopt;
}

class Metrics : public testing::Test {
protected:
    Metrics() {
        noisy.forEach([](cv::Vec3b& pixel, const int* at) {
            const int x = at[1], y = at[0];
            for (int c = 0; c < 3; ++c) pixel[c] = pixel[c] / 32 * 32 + (7 * x + 13 * y + 5 * c + x * y) % 32;
        });
    }

    const cv::Mat clean = test::portrait()({0, 0, 250, 200});
    cv::Mat_<cv::Vec3b> noisy = clean.clone();
};

TEST_F(Metrics, PsnrAndSsimAreThoseOfScikitImage) {
    EXPECT_NEAR(psnr(noisy, clean), 25.833686, 1e-5);
    EXPECT_NEAR(*ssim(noisy, clean), 0.682351, 1e-5);
}

TEST_F(Metrics, PsnrAndSsimOfEqualPicturesAreAtTheirHighest) {
    EXPECT_EQ(psnr(clean, clean), highest_psnr_db);
    EXPECT_NEAR(*ssim(clean, clean), 1, 1e-9);
    EXPECT_FALSE(ssim(clean.rowRange(0, 10), clean.rowRange(0, 10)));
}

TEST_F(Metrics, DoNotDependOnHowAPictureIsStored) {
    const cv::Mat deep = imaging::converted(noisy, CV_16UC3), grey = imaging::converted(noisy, CV_8UC1);
    EXPECT_NEAR(psnr(deep, clean), psnr(noisy, clean), 1e-9);
    EXPECT_NEAR(*ssim(deep, noisy), 1, 1e-9);
    EXPECT_EQ(psnr(grey, imaging::converted(grey, CV_8UC3)), highest_psnr_db);
    EXPECT_NEAR(*ssim(grey, imaging::converted(grey, CV_8UC3)), 1, 1e-9);
}

TEST_F(Metrics, NiqeIsThatOfBasicSr) {
    const Niqe niqe(test::plain_niqe_model());
    EXPECT_NEAR(*niqe(clean), 15.454300, 2e-3);
    EXPECT_NEAR(*niqe(noisy), 20.576921, 2e-3);
}

TEST_F(Metrics, NiqeIsThatOfBasicSrWithThePublishedModel) {
    const auto model = fetched("niqe");
    if (!model) GTEST_SKIP() << "needs `unshimmer model fetch niqe`";
    EXPECT_NEAR(*Niqe(*model)(clean), 7.607332, 2e-3);
    EXPECT_NEAR(*Niqe(*model)(noisy, Luma::ycbcr), 17.143199, 2e-3);
}

TEST_F(Metrics, NiqeLeavesFlatBlocksOutAndNeedsTwoOthers) {
    const Niqe niqe(test::plain_niqe_model());
    EXPECT_FALSE(niqe(clean({0, 0, 191, 191})));
    EXPECT_FALSE(niqe(cv::Mat(200, 200, CV_8UC3, cv::Scalar::all(77))));
    noisy.rowRange(80, 200) = cv::Vec3b::all(77);
    EXPECT_TRUE(std::isfinite(niqe(noisy).value()));
}

TEST_F(Metrics, LpipsIsThatOfItsAuthorsOnEveryBackEnd) {
    for (const Backend backend : network::available_backends()) {
        const double share = backend == Backend::openvino_bf16 ? 0.02 : 1e-4;
        const Lpips lpips(test::narrow_vgg(), test::narrow_vgg(), backend);
        const Lpips::Result result = lpips(noisy, clean);
        EXPECT_NEAR(result.distance, 0.1003362, 0.1 * share) << to_string(backend);
        EXPECT_NEAR(cv::mean(result.features.row(1))[0], 4.149755, 4 * share) << to_string(backend);
        EXPECT_EQ(lpips(clean, clean).distance, 0) << to_string(backend);
    }
}

// The values are PyTorch's, on each picture whole. The long sides take several tiles in every stage.
TEST_F(Metrics, LpipsInTilesIsThatOfTheWholePicture) {
    const Lpips lpips(test::narrow_vgg(), test::narrow_vgg(), Backend::opencv);
    const auto expect = [&](cv::Size size, double distance, double mean_feature) {
        const cv::Rect part({}, size);
        const Lpips::Result result = lpips(cv::repeat(noisy, 6, 5)(part), cv::repeat(clean, 6, 5)(part));
        EXPECT_NEAR(result.distance, distance, 1e-6) << size;
        EXPECT_NEAR(cv::mean(result.features.row(1))[0], mean_feature, 2e-5) << size;
    };
    expect({1203, 37}, 0.0665793, 2.209297);
    expect({38, 1190}, 0.1537886, 1.590694);
    expect({403, 301}, 0.0966918, 4.549013);
}

TEST_F(Metrics, LpipsIsThatOfItsAuthorsWithThePublishedWeights) {
    const auto vgg = fetched("vgg16", "features."), channel_weights = fetched("lpips");
    if (!vgg || !channel_weights) GTEST_SKIP() << "needs `unshimmer model fetch vgg16` and `lpips`";
    EXPECT_NEAR(Lpips(*vgg, *channel_weights, network::backend_for("fp32"))(noisy, clean).distance, 0.469427, 1e-4);
}

TEST_F(Metrics, NameWeightsOfTheWrongShape) {
    network::Weights wrong = test::narrow_vgg();
    wrong.tensors["lin2"] = wrong.tensors["mean"] = test::made_tensor({5}, 0, 1);
    EXPECT_THAT(error_of([&] { Lpips(test::narrow_vgg(), wrong, Backend::opencv); }), HasSubstr("lin2"));
    EXPECT_THAT(error_of([&] { return Niqe(wrong); }), HasSubstr("narrow: `mean` is 5, and NIQE needs 1 x 36"));
}

TEST(Frechet, IsThatOfTheMatrixSquareRootForManySamplesOrFew) {
    const auto set = [](int samples, int features, int phase, double reach) {
        return test::made_tensor({samples, features}, phase, reach).row().reshape(1, samples);
    };
    EXPECT_NEAR(frechet_distance(set(40, 6, 1, 1), set(30, 6, 2, 1.5) + 0.25), 1.522642, 1e-5);
    EXPECT_NEAR(frechet_distance(set(5, 12, 1, 1), set(7, 12, 2, 1.5) + 0.25), 12.187223, 1e-5);
    EXPECT_NEAR(frechet_distance(set(5, 12, 1, 1), set(5, 12, 1, 1)), 0, 1e-9);
}

TEST(FeatureModel, RunsAUsersNetworkOrSaysWhatItShouldTake) {
    const test::TemporaryFolder folder;
    const auto mean_colour = [&](const network::Shape& shape) {
        const network::Term x = network::input("picture", shape);
        return folder.write("mean.onnx",
                            network::OnnxModel({{x}, {{"features", network::mean(x, {2, 3})}}}, {}).bytes());
    };
    const FeatureModel model(mean_colour({1, 3, 8, 8}), 0.5, 2, Backend::opencv);
    const cv::Mat features = model(cv::Mat(20, 30, CV_8UC3, cv::Scalar(255, 51, 0)));
    EXPECT_LT(cv::norm(features, cv::Matx13f(1, -0.6F, -1)), 1e-5);
    EXPECT_THAT(error_of([&] { FeatureModel(mean_colour({1, 8, 8, 3}), 0, 1, Backend::opencv); }),
                HasSubstr("1 x 3 x H x W"));
}

}  // namespace
}  // namespace unshimmer::measure
