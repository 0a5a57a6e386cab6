#include "lib/train/torch/loss_networks.hpp"

#include <gmock/gmock.h>

#include "lib/imaging/warp.hpp"
#include "lib/network/run/network.hpp"
#include "lib/network/store/catalogue.hpp"
#include "lib/recognise/describe/dlib_resnet.hpp"
#include "lib/train/torch/onnx_runner.hpp"
#include "tests/lib/train/made_onnx.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::train {
namespace {

using namespace network;

/// The file is for one picture, and the runner is given two.
void expect_agreement(const OnnxModel& model, float middle, float reach) {
    at::set_num_threads(1);
    const Tensor picture = test_pattern(model.inputs()[0].shape, middle, reach);
    const at::Tensor expected = to_torch(Network(model, {picture}, Backend::opencv).run({picture})[0]);
    const at::Tensor batch = at::cat({to_torch(picture).flip(2), to_torch(picture)}).requires_grad_();
    const at::Tensor found = OnnxRunner(OnnxProgram(model), {})(batch)[1];
    EXPECT_LT((found - expected[0]).abs().max().item<double>(), 1e-3);
    const at::Tensor slope = torch::autograd::grad({found.sum()}, {batch})[0];
    EXPECT_EQ(slope[0].norm().item<double>(), 0);
    EXPECT_GT(slope[1].norm().item<double>(), 0);
}

TEST(OnnxRunner, AgreesWithOpenCvAndGivesGradients) {
    const test::TemporaryFolder folder;
    expect_agreement(OnnxModel(folder.write("mobile.onnx", test::made_recogniser())), 0, 1);
    expect_agreement({recognise::dlib_graph(1), read_safetensors(find_model("dlib"))}, 128, 128);
}

TEST(OnnxRunner, NamesAnOperationThatItDoesNotKnow) {
    const test::TemporaryFolder folder;
    const OnnxProgram program(OnnxModel(folder.write("odd.onnx", test::made_recogniser("Mish"))));
    EXPECT_THAT(test::error_of([&] { OnnxRunner(program, {}); }),
                testing::HasSubstr("odd.onnx: uses the operation Mish"));
}

TEST(Identity, IsTheDistanceBetweenChipsThatAreCutAsForRecognising) {
    at::set_num_threads(1);
    const Weights dlib = read_safetensors(find_model("dlib"));
    const Network resnet(recognise::dlib_graph(1), dlib, Backend::opencv);
    const auto descriptor = [&](const at::Tensor& face) {
        const auto to_chip =
            imaging::similarity(imaging::template_points(imaging::Template::ffhq, 128),
                                imaging::template_points(imaging::Template::dlib, recognise::dlib_side));
        const cv::Mat chip =
            imaging::warp(to_picture(from_torch(face)), to_chip, {recognise::dlib_side, recognise::dlib_side});
        return to_torch(resnet.run({recognise::batch_of({&chip, 1}, recognise::dlib_feeding)})[0]);
    };
    const at::Tensor one = to_torch(test_pattern({1, 3, 128, 128})), other = one.flip(1).flip(2);
    const auto expected = (descriptor(one) - descriptor(other)).square().sum().item<double>();
    const Identity identity(dlib, {});
    EXPECT_NEAR(identity(one, other).item<double>(), expected, 0.03 * expected);
    EXPECT_NEAR(identity(at::cat({one, other}), other).item<double>(), expected / 2, 0.03 * expected);
}

}  // namespace
}  // namespace unshimmer::train
