#include "lib/recognise/describe/embedder.hpp"

#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "lib/imaging/pixels.hpp"
#include "lib/imaging/warp.hpp"
#include "lib/network/run/network.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/recognise/describe/blur.hpp"
#include "lib/recognise/describe/dlib_resnet.hpp"
#include "lib/recognise/gallery/index.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/lib/network/backends.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::recognise {
namespace {

using network::Backend;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

imaging::Landmarks on_crop(int side) { return imaging::template_points(imaging::Template::ffhq, side); }

/// An ONNX model that gives each channel's mean, so its output shows how it was fed.
std::string channel_means(int rows, int columns) {
    const network::Term x = network::input("x", {1, 3, rows, columns});
    return network::OnnxModel({{x}, {{"y", reshape(mean(x, {2, 3}), {1, 3})}}}, {}).bytes();
}

class EachBackend : public testing::TestWithParam<Backend> {};
INSTANTIATE_TEST_SUITE_P(Embedder, EachBackend, testing::ValuesIn(network::available_backends()));

TEST_P(EachBackend, AgreesWithDlib) {
    cv::Mat_<cv::Vec3f> chip(150, 150);
    for (int y = 0; y < chip.rows; ++y) {
        for (int x = 0; x < chip.cols; ++x) {
            for (int c = 0; c < 3; ++c) chip(y, x)[c] = (3 * x + 5 * y + 70 * c) % 256 / 255.0F;
        }
    }
    const std::vector<float> from_dlib{-0.07796, 0.10041,  -0.12267, -0.08180, -0.13820, -0.12930,
                                       0.04292,  0.03295,  0.19802,  -0.09552, -0.11345, 0.20060,
                                       -0.10245, -0.15946, 0.21357,  -0.04734};  // every eighth value
    const network::Network resnet(dlib_feature_graph(1), network::read_safetensors(network::find_model("dlib")),
                                  GetParam());
    const std::vector<float> ours = resnet.run({batch_of(std::vector<cv::Mat>{chip}, dlib_feeding)}).at(0).row();
    for (std::size_t i = 0; i < from_dlib.size(); ++i) {
        EXPECT_NEAR(ours[8 * i], from_dlib[i], GetParam() == Backend::openvino_bf16 ? 1e-2 : 1e-4) << i;
    }
}

TEST(Embedder, KnowsAFaceAtAnySizeDepthOrBlur) {
    const Embedder embedder("dlib", network::backend_for("auto"));
    const Signature original = embedder.signature(test::portrait(), test::portrait_landmarks());
    const auto likeness = [&](const cv::Mat& crop) {
        return score(embedder.signature(crop, on_crop(crop.cols)), original);
    };
    const cv::Mat crop = test::portrait_crop(256);
    cv::Mat upside_down;
    cv::flip(crop, upside_down, 0);

    EXPECT_GT(likeness(crop), 0.98);
    EXPECT_GT(likeness(imaging::converted(crop / 16, CV_16UC3)), 0.9);
    EXPECT_GT(likeness(imaging::luma(crop)), 0.9);
    EXPECT_GT(likeness(imaging::blurred(crop, 5)), 0.9);
    EXPECT_LT(likeness(upside_down), 0.85);
}

TEST(Embedder, FeedsAnOnnxModelAsItIsTold) {
    const test::TemporaryFolder folder;
    const std::string model = folder.write("means.onnx", channel_means(32, 32));
    const cv::Mat orange(128, 128, CV_8UC3, cv::Scalar(255, 153, 0));
    const Embedder plain(model, Backend::opencv);
    const Embedder other(model, Backend::opencv, {.mean = 5, .scale = 0.1, .bgr = true});

    EXPECT_THAT(plain.signature(orange, on_crop(128)).descriptor, Pointwise(FloatNear(1e-3), {1.0F, 0.2F, -1.0F}));
    EXPECT_THAT(other.signature(orange, on_crop(128)).descriptor, Pointwise(FloatNear(1e-3), {-0.5F, 14.8F, 25.0F}));
    EXPECT_NE(plain.recogniser().fingerprint, other.recogniser().fingerprint);
    EXPECT_EQ(plain.recogniser().fingerprint,
              Embedder(folder.write("renamed.onnx", channel_means(32, 32)), Backend::opencv).recogniser().fingerprint);
}

TEST(Embedder, RefusesAModelThatIsNoRecogniser) {
    const test::TemporaryFolder folder;
    EXPECT_THAT([&] { Embedder(folder.write("wide.onnx", channel_means(32, 48)), Backend::opencv); },
                ThrowsMessage<std::runtime_error>(HasSubstr("1 x 3 x 32 x 48")));
}

TEST(Blur, IsMeasuredWhateverTheSizeContrastOrNoise) {
    const cv::Mat crop = test::portrait_crop(256);
    const double eyes_px = imaging::eye_distance(on_crop(256));
    EXPECT_LT(estimate_blur(crop, on_crop(256)), 0.03);
    for (const double blur : {0.04, 0.08, 0.12}) {
        const cv::Mat soft = imaging::blurred(crop, blur * eyes_px);
        const float found = estimate_blur(soft, on_crop(256));
        EXPECT_NEAR(found, blur, blur / 3);  // a face has lines as well as steps, and they read narrower
        EXPECT_NEAR(estimate_blur(imaging::resample(soft, {128, 128}) * 0.1, on_crop(128)), found, 0.05 * blur);
        EXPECT_NEAR(estimate_blur(test::with_noise(soft, 0.02), on_crop(256)), found, 0.15 * blur);
    }
    EXPECT_EQ(estimate_blur(cv::Mat(128, 128, CV_8UC1, cv::Scalar(90)), on_crop(128)), featureless);
}

}  // namespace
}  // namespace unshimmer::recognise
