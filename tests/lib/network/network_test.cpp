#include "lib/network/run/network.hpp"

#include <gmock/gmock.h>
#include <malloc.h>
#include <sched.h>

#include <future>
#include <limits>
#include <opencv2/core.hpp>
#include <thread>

#include "lib/network/models/lttgan.hpp"
#include "lib/network/run/replica.hpp"
#include "lib/network/store/catalogue.hpp"
#include "tests/lib/network/backends.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::network {
namespace {

using test::fails_with;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

double distance(const Tensor& a, const Tensor& b) { return cv::norm(a.row(), b.row(), cv::NORM_INF); }

Weights filter_weights() {
    return {"filter", {{"c.weight", test_pattern({8, 3, 3, 3})}, {"c.bias", Tensor({8}, 0.1F)}}};
}

Graph filter(const std::vector<Shape>& shapes) {
    const Term x = input("x", shapes.at(0));
    return {{x}, {{"y", convolution(x, "c", 8)}}};
}

const Shape small{1, 3, 16, 16};

using Inference = test::OnEachBackend;
INSTANTIATE_TEST_SUITE_P(, Inference, test::all_backends(), test::backend_name);

TEST_P(Inference, GivesEveryThreadTheSameResultsForAnyShapes) {
    const Network network(filter, filter_weights(), GetParam());
    const auto run_all = [&] {
        std::vector<Tensor> outputs;
        for (int side = 8; side < 18; ++side)
            outputs.push_back(network.run({test_pattern({1, 3, 8, side % 8 + 4})})[0]);
        return outputs;
    };
    const std::vector<Tensor> alone = run_all();
    std::array threads{std::async(run_all), std::async(run_all), std::async(run_all)};
    for (auto& thread : threads) {
        EXPECT_TRUE(std::ranges::equal(thread.get(), alone, [](auto& a, auto& b) { return distance(a, b) == 0; }));
    }
}

TEST_P(Inference, LeavesEarlierOutputsAlone) {
    const Network network(filter({small}), filter_weights(), GetParam());
    const Tensor first = network.run({Tensor(small, 0.0F)})[0];
    network.run({test_pattern(small)});
    EXPECT_LT(distance(first, Tensor(first.shape(), 0.1F)), 1e-3);
}

TEST_P(Inference, LeavesNoThreadRunningThatCouldCrashTheProgramsExit) {
    if (!GetParam().is_openvino()) GTEST_SKIP() << "only OpenVINO starts threads of its own";
    const auto threads = [] { return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task")); };
    const auto before = threads();
    for (int again = 0; again < 2; ++again) {
        Network(filter({small}), filter_weights(), GetParam()).run({test_pattern(small)});
        // The kernel lists a thread for a moment after it is joined.
        for (int waited = 0; threads() > before && waited < 2000; ++waited)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        EXPECT_LE(threads(), before);
    }
}

TEST_P(Inference, NeverPinsTheCallingThread) {
    if (GetParam().on_gpu()) GTEST_SKIP() << "a GPU's callers only wait";
    const Shape shape{1, 3, 256, 256};
    const Network network(filter({shape}), filter_weights(), GetParam());
    const auto cores_of = [](pid_t thread) {
        cpu_set_t cores;
        sched_getaffinity(thread, sizeof cores, &cores);
        return CPU_COUNT(&cores);
    };
    const int before = cores_of(0);
    if (before == 1) GTEST_SKIP() << "this needs two cores";
    network.run({Tensor(shape, 1.0F)});  // the first call surveys the cores, by visiting each

    std::atomic<bool> done = false;
    auto fewest = std::async(std::launch::async, [&, caller = gettid()] {
        int count = before;
        while (!done) count = std::min(count, cores_of(caller));
        return count;
    });
    for (int i = 0; i < 5; ++i) network.run({Tensor(shape, 1.0F)});
    done = true;
    EXPECT_EQ(fewest.get(), before);
}

TEST_P(Inference, LeavesTheProgramsThreadCountAndGivesTheSameResultsUnderAny) {
    const Weights weights = read_safetensors(find_model("lttgan"));
    const Graph graph = lttgan_graph(LttGanLayout::of(weights), 3);
    const auto run_under = [&](int threads) {
        cv::setNumThreads(threads);
        Tensor result = Network(graph, weights, GetParam()).run({test_pattern(graph.inputs[0].shape())})[0];
        EXPECT_EQ(cv::getNumThreads(), threads);
        return result;
    };
    const int original = cv::getNumThreads();
    EXPECT_EQ(distance(run_under(2), run_under(1)), 0);
    cv::setNumThreads(original);
}

TEST(Backend, EachNetworkKeepsItsOwnPrecision) {
    if (backend_for("auto") != Backend::openvino_bf16) GTEST_SKIP() << "this processor has no bf16";
    const auto make = [](const char* precision) { return Network(filter, filter_weights(), backend_for(precision)); };
    const Network exact = make("fp32"), rough = make("bf16");
    const Tensor x = test_pattern(small), expected = make("portable").run({x})[0];
    for (int round = 0; round < 2; ++round) {
        EXPECT_LT(distance(exact.run({x})[0], expected), 1e-5);
        EXPECT_GT(distance(rough.run({x})[0], expected), 1e-4);
    }
    EXPECT_THAT([] { backend_for("fp16"); }, fails_with("fp16", "auto, bf16, int8, fp32, portable"));
}

TEST(Backend, OnAGpuNeedsABuildWithCuda) {
    EXPECT_EQ(backend_for("portable", Gpu{}), Backend::opencv);
    if (!built_with_cuda()) {
        EXPECT_THAT([] { backend_for("auto", Gpu{}); }, fails_with("make cuda"));
        return;
    }
    EXPECT_EQ(backend_for("auto", Gpu{1, 3}), Backend(Backend::cuda_fp16, {1, 3}));
    EXPECT_EQ(backend_for("fp32", Gpu{}), Backend::cuda_fp32);
    EXPECT_THAT([] { backend_for("bf16", Gpu{}); }, fails_with("GPU", "bf16"));
}

TEST(Backend, NeverPassesTheProcessorOffAsAGpu) {
    if (!test::why_no_gpu()) GTEST_SKIP() << "this machine has a GPU";
    EXPECT_THAT([] { Network(filter({small}), filter_weights(), Backend::cuda_fp32); },
                fails_with("filter", "cannot be run by CUDA"));
}

TEST(Backend, SaysWhenTheDeviceIsOutOfMemory) {
    for (const char* words : {"out of memory", "CUBLAS_STATUS_ALLOC_FAILED"}) {
        const cv::Exception error(cv::Error::GpuApiCallError, words, "function", "file", 1);
        EXPECT_THAT([&] { throw_explained(error, "model", {Backend::cuda_fp16, {1, 4}}); },
                    testing::ThrowsMessage<OutOfDeviceMemory>(HasSubstr("model: cuda:1 is out of memory")));
    }
}

TEST(Network, SharesItsNetsOnlyWithOneThatHasTheSameWeights) {
    Weights weights{"wide", {{"c.weight", test_pattern({256, 256, 3, 3})}, {"c.bias", Tensor({256}, 1.0F)}}};
    const Term x = input("x", {1, 256, 4, 4});
    const Graph graph{{x}, {{"y", convolution(x, "c", 256)}}};
    const auto bias_of = [&](const Network& network) { return network.run({Tensor(x.shape(), 0.0F)})[0].values()[0]; };
    const auto heap_bytes = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };

    const Network first(graph, weights, Backend::opencv);
    EXPECT_EQ(bias_of(first), 1);
    const double before = heap_bytes();
    const Network same(graph, weights, Backend::opencv);
    EXPECT_EQ(bias_of(same), 1);
    EXPECT_LT(heap_bytes() - before, 1e6);  // the weights alone are 2.4 MB

    weights.tensors["c.bias"] = Tensor({256}, 2.0F);
    EXPECT_EQ(bias_of(Network(graph, weights, Backend::opencv)), 2);
}

TEST(Network, NamesWeightsAndInputsThatDoNotFit) {
    Weights weights = filter_weights();
    EXPECT_THAT([&] { Network(filter({small}), weights, Backend::opencv).run({Tensor({1, 3, 8, 8}, 0.0F)}); },
                fails_with("filter", "1 x 3 x 16 x 16"));
    weights.tensors["c.bias"] = Tensor({7}, 0.0F);
    EXPECT_THAT([&] { Network(filter({small}), weights, Backend::opencv); },
                fails_with("filter", "`c.bias` is 7, and 8"));
    weights.tensors.erase("c.bias");
    EXPECT_THAT([&] { Network(filter({small}), weights, Backend::opencv); },
                fails_with("filter", "no tensor `c.bias`"));
}

TEST(OnnxFile, RunsAtOtherSizesThanItDeclares) {
    const test::TemporaryFolder folder;
    const OnnxModel model(folder.write("a.onnx", OnnxModel(filter({small}), filter_weights()).bytes()));
    EXPECT_EQ(model.signature(), "takes `x` (1 x 3 x 16 x 16) and gives `y` (1 x 8 x 16 x 16)");

    const Network network(model, {test_pattern(small)}, backend_for("fp32"));
    EXPECT_EQ(network.backend(), backend_for("fp32"));
    const Tensor wide = test_pattern({1, 3, 8, 24});
    EXPECT_LT(distance(network.run({wide})[0], Network(filter, filter_weights(), Backend::opencv).run({wide})[0]),
              1e-5);
}

TEST(OnnxFile, LeavesABackEndThatGetsItWrong) {
    if (backend_for("auto") != Backend::openvino_bf16) GTEST_SKIP() << "this processor has no bf16";
    // The input rides on an offset that leaves no room for it in eight bits.
    const Term x = input("x", small);
    const Term y = convolution(x, {constant(Tensor({1, 3, 1, 1}, std::vector<float>{1, -1, 0}))}, 1, 0);
    const Network network(OnnxModel({{x}, {{"y", y}}}, {}), {test_pattern(small, 500)}, Backend::openvino_bf16);
    EXPECT_EQ(network.backend(), Backend::openvino_fp32);
}

TEST(OnnxFile, NamesAFileThatIsNotOne) {
    const test::TemporaryFolder folder;
    const std::string whole = OnnxModel(filter({small}), filter_weights()).bytes();
    for (const std::string& bytes : {std::string(), std::string("hello"), whole.substr(0, whole.size() / 2)}) {
        EXPECT_THAT([&] { OnnxModel(folder.write("bad.onnx", bytes)); }, fails_with("bad.onnx", "not an ONNX model"));
    }
    std::string unknown = whole;
    unknown.replace(unknown.find("Conv"), 4, "Odd_");
    EXPECT_THAT([&] { Network(OnnxModel(folder.write("odd.onnx", unknown)), {test_pattern(small)}, Backend::opencv); },
                testing::ThrowsMessage<std::runtime_error>(
                    AllOf(HasSubstr("odd.onnx"), HasSubstr("Odd_"), testing::Not(HasSubstr(".cpp")))));
}

TEST(Safetensors, RoundTrips) {
    const test::TemporaryFolder folder;
    const Weights weights = filter_weights();
    for (const auto& [storage, error] : {std::pair(Storage::fp32, 0.0), std::pair(Storage::fp16, 5e-4)}) {
        const Weights read = read_safetensors(folder.write("w.safetensors", to_safetensors(weights, storage)));
        EXPECT_EQ(read.at("c.weight").shape(), weights.at("c.weight").shape());
        EXPECT_LE(distance(read.at("c.weight"), weights.at("c.weight")), error);
    }
    EXPECT_THAT(read_safetensors(folder / "w.safetensors", "c.b").tensors, ElementsAre(testing::Key("c.bias")));
    EXPECT_EQ(decode_tensor("\x20\xC0", "BF16", {1}).values()[0], -2.5F);
}

TEST(Safetensors, RefusesDamagedFilesWithTheCause) {
    const test::TemporaryFolder folder;
    const auto reading = [&](const std::string& bytes) {
        return [=, &folder] { read_safetensors(folder.write("w.safetensors", bytes)); };
    };
    const std::string whole = to_safetensors(filter_weights(), Storage::fp32);
    for (std::size_t size = 0; size < whole.size(); size += 37) {
        EXPECT_THAT(reading(whole.substr(0, size)), fails_with("w.safetensors", "cut short"));
    }
    EXPECT_THAT(reading("a page of text, say"), fails_with("w.safetensors", "no header"));
    EXPECT_THAT(reading(std::string(whole).replace(8, 1, "?")), fails_with("w.safetensors", "header is damaged"));
    EXPECT_THAT(reading(std::string(whole).replace(whole.find("[8]"), 3, "[9]")), fails_with("32 bytes are not 9"));
    EXPECT_THAT(reading(std::string(whole).replace(whole.find("[8,3,3,3]"), 9, "[8.5,3,9]")),
                fails_with("out of range"));
    const Weights diverged{"", {{"w", Tensor({1}, std::numeric_limits<float>::quiet_NaN())}}};
    EXPECT_THAT(reading(to_safetensors(diverged, Storage::fp16)), fails_with("`w`", "not finite"));
    EXPECT_THAT([&] { read_safetensors(folder / "none"); }, fails_with("none", "No such file"));
}

TEST(Catalogue, FindsModelsOrSaysHowToGetThem) {
    const test::TemporaryFolder folder;
    setenv("UNSHIMMER_MODELS", folder.path().c_str(), 1);
    EXPECT_TRUE(equivalent(find_model("lttgan"), test::built_file("share/unshimmer/models/lttgan.safetensors")));
    EXPECT_THAT([] { find_model("niqe"); }, fails_with("unshimmer model fetch niqe"));
    EXPECT_THAT([] { find_model("ltgan"); }, fails_with("ltgan", "model list"));
    const std::filesystem::path fetched = folder.write("niqe.safetensors", "");
    EXPECT_EQ(find_model("niqe"), fetched);
    EXPECT_EQ(find_model(fetched), fetched);
    unsetenv("UNSHIMMER_MODELS");
}

}  // namespace
}  // namespace unshimmer::network
