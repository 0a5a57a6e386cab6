// Users' ONNX files, by a tiny network for each awkward operation that published restorers use.

#include <gmock/gmock.h>
#include <onnx/defs/parser.h>

#include <cmath>
#include <opencv2/core.hpp>

#include "lib/network/run/network.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::network {
namespace {

using test::fails_with;
using testing::AllOf;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Not;
using testing::Pointwise;

using Values = std::vector<float>;

/// A graph in ONNX's text syntax, as a model.
onnx::ModelProto parsed(const std::string& graph) {
    onnx::ModelProto model;
    const std::string text = "<ir_version: 8, opset_import: [\"\": 17]>" + graph;
    const auto status = onnx::OnnxParser::Parse(model, text.c_str());
    if (!status.IsOK()) throw std::invalid_argument(status.ErrorMessage());
    return model;
}

Values first_of(const std::vector<Tensor>& outputs) { return outputs.at(0).row(); }

class UsersFile : public testing::Test {
protected:
    void SetUp() override {
        if (!available_backends().front().is_openvino()) GTEST_SKIP() << "OpenVINO needs AVX2";
    }

    OnnxModel saved(const onnx::ModelProto& model) const {
        return OnnxModel(folder.write("model.onnx", model.SerializeAsString()));
    }

    /// The probe is all zeros, so that a result that was fixed as the network loaded would show.
    void expect_result(const std::string& graph, const std::vector<Tensor>& inputs, const Values& expected) const {
        std::vector<Tensor> probe;
        probe.reserve(inputs.size());
        for (const Tensor& input : inputs) probe.emplace_back(input.shape(), 0.0F);
        for (const char* precision : {"auto", "fp32", "portable"}) {
            const Network network(saved(parsed(graph)), probe, backend_for(precision));
            const float tolerance = network.backend().has_16_bits() ? 0.1F : 1e-4F;
            EXPECT_THAT(first_of(network.run(inputs)), Pointwise(FloatNear(tolerance), expected)) << precision;
        }
    }

    const test::TemporaryFolder folder;
};

TEST_F(UsersFile, MayConvolveWithWeightsMadeAtRunTime) {
    expect_result(R"(modulated (float[1, 2, 1, 2] x) => (float[1, 1, 1, 2] y) <float[1, 2, 1, 1] kernel = {1, -2}> {
                         style = GlobalAveragePool(x)
                         weights = Mul(kernel, style)
                         y = Conv<kernel_shape = [1, 1]>(x, weights)
                     })",
                  {Tensor({1, 2, 1, 2}, Values{1, 3, 0, 2})}, {2, 2});
}

TEST_F(UsersFile, MayExpandToAShapeWorkedOutAtRunTime) {
    expect_result(R"(expanded (float[1, 2] x) => (float[2, 2] y) <int64[2] asked = {2, -1}, int64 open = {-1}> {
                         is_open = Equal(asked, open)
                         own = Shape(x)
                         shape = Where(is_open, own, asked)
                         y = Expand(x, shape)
                     })",
                  {Tensor({1, 2}, Values{3, 4})}, {3, 4, 3, 4});
}

TEST_F(UsersFile, MayLookUpItsBestCodesInACodebook) {
    expect_result(R"(quantised (float[2, 3] scores) => (float[2, 1] y)
                         <int64[1] k = {1}, int64[2, 3] zeros = {0, 0, 0, 0, 0, 0}, int64[2, 1] ones = {1, 1},
                          float[3, 1] codebook = {5, 6, 7}> {
                         best, index = TopK<axis = 1>(scores, k)
                         marks = ScatterElements<axis = 1>(zeros, index, ones)
                         one_hot = Cast<to = 1>(marks)
                         y = MatMul(one_hot, codebook)
                     })",
                  {Tensor({2, 3}, Values{0, 1, 2, 0, 3, 1})}, {7, 6});
}

TEST_F(UsersFile, MayAttendByEinsum) {
    expect_result(R"(attention (float[1, 2, 2] x) => (float[1, 2, 2] y) {
                         y = Einsum<equation = "bct,bcs->bts">(x, x)
                     })",
                  {Tensor({1, 2, 2}, Values{1, 2, 0, 1})}, {1, 2, 2, 5});
}

TEST_F(UsersFile, MayNormaliseGroupsAndEmbedATimestep) {
    expect_result(R"(denoiser (float[1, 2, 1, 1] x, float[1] step) => (float[1, 2, 1, 1] y)
                         <int64[3] groups = {0, 1, -1}, float[1] one = {1}, float[1] zero = {0}> {
                         grouped = Reshape(x, groups)
                         normal = InstanceNormalization(grouped, one, zero)
                         sine = Sin(step)
                         cosine = Cos(step)
                         embedding = Concat<axis = 0>(cosine, sine)
                         shifted = Add(normal, embedding)
                         shape = Shape(x)
                         y = Reshape(shifted, shape)
                     })",
                  {Tensor({1, 2, 1, 1}, Values{2, 6}), Tensor({1}, 2.0F)}, {std::cos(2.0F) - 1, std::sin(2.0F) + 1});
}

TEST_F(UsersFile, MayBranchOnADoubleAndGiveDoubles) {
    expect_result(R"(weighted (float[1, 2] x, double weight) => (double[1, 2] y) <double zero = {0}> {
                         wide = Cast<to = 11>(x)
                         is_used = Greater(weight, zero)
                         y = If(is_used) <then_branch = used () => (double[1, 2] a) { a = Mul(wide, weight) },
                                          else_branch = unused () => (double[1, 2] b) { b = Identity(wide) }>
                     })",
                  {Tensor({1, 2}, Values{2, 4}), Tensor({}, 0.5F)}, {1, 2});
}

TEST_F(UsersFile, MayResizeDoubles) {
    expect_result(R"(promoted (float[1, 1, 1, 2] x) => (double[1, 1, 1, 4] y) <float[4] scales = {1, 1, 1, 2}> {
                         wide = Cast<to = 11>(x)
                         gain = Constant<value = double {1.5}>()
                         scaled = Mul(wide, gain)
                         y = Resize<mode = "nearest">(scaled, , scales)
                     })",
                  {Tensor({1, 1, 1, 2}, Values{2, 4})}, {3, 3, 6, 6});
}

TEST_F(UsersFile, MayComputeInHalves) {
    expect_result("halves (float16[1, 2] x) => (float16[1, 2] y) { y = Add(x, x) }", {Tensor({1, 2}, Values{2, 4})},
                  {4, 8});
}

TEST_F(UsersFile, MayTakeAWholeNumber) {
    expect_result(R"(timed (float[1, 1] x, int64[1] step) => (float[1, 1] y) <float[3] table = {1, 2, 3}> {
                         shift = Gather(table, step)
                         y = Add(x, shift)
                     })",
                  {Tensor({1, 1}, 4.0F), Tensor({1}, 2.0F)}, {7});
}

TEST_F(UsersFile, MayRecordInnerShapesForAnotherSize) {
    expect_result("sized (float[1, 1] x) => (float[1, 1] y) <float[1, 1] t> { t = Relu(x) y = Add(t, x) }",
                  {Tensor({1, 2}, Values{2, -4})}, {4, -4});
}

TEST_F(UsersFile, MayIgnoreAnInputAndGiveAScalar) {
    expect_result("total (float[1] ignored, float[1, 2] x) => (float y) { y = ReduceSum<keepdims = 0>(x) }",
                  {Tensor({1}, 9.0F), Tensor({1, 2}, Values{2, 4})}, {6});
}

TEST_F(UsersFile, DrawsTheSameNoiseOnEveryCallAndEveryLoad) {
    const onnx::ModelProto model = parsed(R"(noisy (float[1, 1, 600, 600] x) => (float[1, 1, 600, 600] y) {
                                                 normal = RandomNormalLike<mean = 1.0, scale = 2.0>(x)
                                                 uniform = RandomUniform<shape = [600, 600], high = 6.0>()
                                                 y = Sum(x, normal, uniform)
                                             })");
    const std::vector<Tensor> zeros{Tensor({1, 1, 600, 600}, 0.0F)};
    const auto draw = [&] { return first_of(Network(saved(model), zeros, backend_for("fp32")).run(zeros)); };
    const Values noise = draw();
    cv::Scalar mean, deviation;
    cv::meanStdDev(noise, mean, deviation);
    EXPECT_NEAR(mean[0], 1 + 3, 0.05);
    EXPECT_NEAR(deviation[0], std::sqrt(4 + 3), 0.05);

    const Network network(saved(model), zeros, backend_for("fp32"));
    for (int call = 0; call < 2; ++call) EXPECT_TRUE(first_of(network.run(zeros)) == noise);
}

TEST_F(UsersFile, MayNameNoOtherFileEvenInABranch) {
    onnx::ModelProto model = parsed(R"(branched (bool x) => (float y) {
        y = If(x) <then_branch = one () => (float a) { a = Constant<value = float {1}>() },
                   else_branch = two () => (float b) { b = Constant<value = float {2}>() }>
    })");
    onnx::GraphProto& branch = *model.mutable_graph()->mutable_node(0)->mutable_attribute(1)->mutable_g();
    branch.mutable_node(0)->mutable_attribute(0)->mutable_t()->set_data_location(onnx::TensorProto::EXTERNAL);
    EXPECT_THAT([&] { saved(model); }, fails_with("model.onnx", "other files"));
}

TEST_F(UsersFile, WithAnUnknownOperationIsRefusedOnOneLine) {
    const OnnxModel model = saved(parsed("odd (float[1, 2] x) => (float[1, 2] y) { y = Odd(x) }"));
    for (const char* precision : {"auto", "portable"}) {
        EXPECT_THAT(test::error_of([&] { Network(model, {Tensor({1, 2}, 0.0F)}, backend_for(precision)); }),
                    AllOf(HasSubstr("model.onnx"), HasSubstr("Odd"), Not(HasSubstr(".cpp")), Not(HasSubstr("\n"))));
    }
}

}  // namespace
}  // namespace unshimmer::network
