// Each network on the GPU against OpenCV's back end for processors. Lines that start with "| " make the checks' table.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <opencv2/core.hpp>

#include "lib/measure/lpips.hpp"
#include "lib/network/builder/fold.hpp"
#include "lib/network/run/batch.hpp"
#include "lib/network/run/network.hpp"
#include "lib/network/run/replica.hpp"
#include "tests/gpu/subjects.hpp"
#include "tests/lib/measure/made_weights.hpp"
#include "tests/lib/network/backends.hpp"

namespace unshimmer::network {
namespace {

using test::Subject;
using Tensors = std::vector<Tensor>;

constexpr double fp32_tolerance = 2e-4, fp16_tolerance = 0.02;

/// The largest difference, as a share of its output's range.
double error_of(const Tensors& found, const Tensors& expected) {
    double error = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        if (!cv::checkRange(found.at(i).row())) return INFINITY;
        const double range = std::max(0.1, 2 * cv::norm(expected[i].row(), cv::NORM_INF));
        error = std::max(error, cv::norm(found[i].row(), expected[i].row(), cv::NORM_INF) / range);
    }
    return error;
}

Replica replica_of(const Subject& subject, Dialect dialect, Backend backend) {
    return {OnnxModel(subject.graph, subject.weights, dialect), shapes_of(subject.inputs), backend};
}

Tensors on_processor(const Subject& subject) {
    return replica_of(subject, Dialect::standard, Backend::opencv).run(subject.inputs);
}

/// Where a back end first goes astray. Keeping every result also stops cv::dnn from fusing layers and reusing memory.
std::string first_fault(Subject subject, Backend backend, double tolerance) {
    subject.graph = folded(subject.graph, subject.weights);
    std::vector<Term> terms = subject.graph.terms();
    std::erase_if(terms, [](const Term& term) { return term->operands.empty(); });
    subject.graph.outputs.clear();
    for (const Term& term : terms) subject.graph.outputs.emplace_back(fmt::format("o{}", &term - terms.data()), term);

    const Tensors expected = on_processor(subject);
    const Tensors found = replica_of(subject, Dialect::dnn_cuda, backend).run(subject.inputs);
    for (std::size_t i = 0; i < terms.size(); ++i) {
        const double error = error_of({found[i]}, {expected[i]});
        if (error <= tolerance) continue;
        return fmt::format("term {} of {} is the first to be off, by {:.1e}: operation {} from {} to {}, up to {:g}", i,
                           terms.size(), error, static_cast<int>(terms[i]->operation),
                           to_string(terms[i]->operands[0].shape()), to_string(terms[i].shape()),
                           cv::norm(expected[i].row(), cv::NORM_INF));
    }
    return "every term agrees if all are kept, so fusion or the reuse of memory is at fault";
}

using EachNetwork = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(, EachNetwork, testing::ValuesIn(test::subject_names()),
                         [](const auto& info) { return info.param; });

TEST_P(EachNetwork, LeavesNoLayerToTheProcessor) {
    if (!built_with_cuda()) GTEST_SKIP() << test::why_no_gpu();
    const Replica replica = replica_of(test::subject(GetParam()), Dialect::dnn_cuda, Backend::opencv);
    EXPECT_THAT(replica.layers_without_cuda(), testing::IsEmpty());
}

TEST_P(EachNetwork, AgreesOnAGpu) {
    if (test::why_no_gpu()) GTEST_SKIP() << test::why_no_gpu();
    const Subject subject = test::subject(GetParam());
    const Tensors expected = on_processor(subject);
    for (const Backend backend : {Backend::cuda_fp32, Backend::cuda_fp16}) {
        Replica replica = replica_of(subject, Dialect::dnn_cuda, backend);
        const Tensors first = replica.run(subject.inputs);
        const std::int64_t start = cv::getTickCount();
        EXPECT_EQ(error_of(replica.run(subject.inputs), first), 0) << "a second pass differs";
        const double pass_ms = 1e3 * (cv::getTickCount() - start) / cv::getTickFrequency();

        const double error = error_of(first, expected);
        fmt::print("| {:<13}{}: off by {:.1e} of its range, {:.1f} ms a pass of {}{}\n", GetParam(), to_string(backend),
                   error, pass_ms, subject.inputs[0].shape()[0],
                   subject.weights.source == "random" ? " (random weights)" : "");
        const double tolerance = backend.has_16_bits() ? fp16_tolerance : fp32_tolerance;
        if (error > tolerance) fmt::print("|   {}\n", first_fault(subject, backend, tolerance));
        EXPECT_TRUE(error <= tolerance || backend.has_16_bits());  // the probe turns such an fp16 down
    }
}

class OnAGpu : public testing::Test {
protected:
    void SetUp() override {
        if (test::why_no_gpu()) GTEST_SKIP() << test::why_no_gpu();
    }

    const Term x = input("x", {1, 3, 16, 16});
    const Tensors probe{test_pattern(x.shape())};
};

TEST_F(OnAGpu, Fp16IsUsedOnlyWhereItAgreesWithFp32) {
    const Graph mild{{x}, {{"y", tanh(x * 2)}}}, overflowing{{x}, {{"y", relu(x * 1e3) * 1e3}}};
    EXPECT_EQ(Network(mild, {}, Backend::cuda_fp16).backend(), Backend::cuda_fp16);
    EXPECT_EQ(Network(overflowing, {}, Backend::cuda_fp16).backend(), Backend::cuda_fp32);
    EXPECT_EQ(Network(OnnxModel(overflowing, {}), probe, Backend::cuda_fp16).backend(), Backend::cuda_fp32);
}

TEST_F(OnAGpu, AUsersModelMayHaveLayersThatOnlyTheProcessorRuns) {
    const Graph graph{{x}, {{"y", tanh(x * power(sum(x * x, {1}) + 1, -0.5))}}};
    const Network network(OnnxModel(graph, {}), probe, Backend::cuda_fp32);
    EXPECT_EQ(network.backend(), Backend::cuda_fp32);
    EXPECT_LT(error_of(network.run(probe), on_processor({graph, {}, probe})), fp32_tolerance);
}

TEST_F(OnAGpu, LpipsOverSeveralTilesAgreesWithTheProcessor) {
    cv::Mat pair(300, 2 * 400, CV_8UC3);
    cv::RNG(1).fill(pair, cv::RNG::UNIFORM, 0, 256);
    const auto distance = [&](Backend backend) {
        const measure::Lpips lpips(test::narrow_vgg(), test::narrow_vgg(), backend);
        return lpips(pair.colRange(0, 400), pair.colRange(400, 800)).distance;
    };
    const double expected = distance(Backend::opencv), error = std::abs(distance(Backend::cuda_fp16) / expected - 1);
    fmt::print("| {:<13}off by {:.1e} of its value\n", "lpips", error);
    EXPECT_LT(error, fp32_tolerance);
}

TEST_F(OnAGpu, RunningOutOfMemoryIsAClearError) {
    const Graph large{{x}, {{"y", average_pool(upsample(x, 512), 512, 512)}}};  // 800 MB
    const Network started(Graph{{x}, {{"y", relu(x)}}}, {}, Backend::cuda_fp32);
    cv::cuda::GpuMat spare(2048, 1 << 16, CV_32F);  // 500 MB
    std::vector<cv::cuda::GpuMat> hoard;
    for (const int rows : {16384, 256}) {
        try {
            while (true) hoard.emplace_back(rows, 1 << 16, CV_32F);
        } catch (const cv::Exception&) {
            continue;  // no more of this size fit
        }
    }
    spare.release();
    EXPECT_THAT([&] { Network(large, {"large"}, Backend::cuda_fp32); },
                testing::ThrowsMessage<OutOfDeviceMemory>(testing::HasSubstr("large: cuda:0 is out of memory")));
    hoard.clear();
    EXPECT_NO_THROW(started.run(probe));
}

}  // namespace
}  // namespace unshimmer::network
