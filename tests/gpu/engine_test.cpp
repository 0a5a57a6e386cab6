// The nodes that run networks, through the engine on a GPU. `pattern` is their source, so nothing here needs libav.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <unshimmer/opencv.hpp>
#include <unshimmer/plugin.hpp>

#include "lib/network/store/catalogue.hpp"
#include "tests/gpu/subjects.hpp"
#include "tests/graph/support.hpp"
#include "tests/lib/network/backends.hpp"
#include "tests/support/files.hpp"

namespace unshimmer {
namespace {

using test::tree_file;

/// Puts the demo's portrait in each frame, moved by a few pixels, and blurred so that no restorer passes it by.
struct Portrait {
    static constexpr auto name = "portrait";
    Input in{"frame", "frame"};
    Output out{"frame", "frame"};
    cv::Mat picture;

    void setup(Call& /*call*/) {
        cv::GaussianBlur(cv::imread(tree_file("test-bin/portrait.png"), cv::IMREAD_COLOR_RGB), picture, {}, 2);
    }

    void process(Call& call) const {
        const cv::Rect area(100 + static_cast<int>(call.tick() % 32), 0, 256, 256);
        call.set(out, call.get(in).with("image", picture(area).clone()));
    }
};

/// Notes each face, for the test to read in the run's result.
struct Keep {
    static constexpr auto name = "keep";
    static constexpr auto concurrency = Concurrency::serial;
    Param<bool> wanted{"wanted", true, "false only counts them"};
    Input faces{"faces", "faces"};

    void process(Call& call) const {
        for (const Face& face : call.get(faces).items()) {
            if (face.get<std::string>("status") == "ok") call.count("good");
            if (face.get<bool>("generated")) call.count("generated");
            if (wanted) call.note("face", face);
        }
    }
};

/// With `aligned`, each whole frame stands as one face.
constexpr auto graph_text = R"({"version": 1, "params": {"aligned": false}, "nodes": {
    "ramps":  {"type": "pattern", "params": {"width": 256, "height": 256, "frames": 5}},
    "frames": {"type": "portrait", "inputs": {"frame": "ramps"}},
    "found":  {"type": "detect", "inputs": {"frame": "frames"},
               "params": {"aligned": "$aligned", "min_score": 0.6, "precision": "portable"}},
    "crops":  {"type": "align", "inputs": {"frame": "frames", "faces": "found"}},
    "tested": {"type": "TYPE", "inputs": {"faces": "crops"}},
    "kept":   {"type": "keep", "inputs": {"faces": "tested"}}}})";

class EngineOnAGpu : public testing::Test {
protected:
    void SetUp() override {
        if (test::why_no_gpu()) GTEST_SKIP() << test::why_no_gpu();
        for (const std::string name : {"basic", "face", "recognise", "restore"}) {
            registry_.load(tree_file("lib/unshimmer/" + name + ".so"));
        }
    }

    std::string model_file(const std::string& subject) const { return test::model_file(subject, folder_); }

    graph::RunResult run(const std::string& type, const graph::Settings& settings, const graph::RunOptions& options) {
        std::string text = graph_text;
        const auto file = folder_.write("graph.json", text.replace(text.find("TYPE"), 4, type));
        graph::RunResult result = graph::run(graph::load_graph(file, registry_, {settings}), options);
        for (const graph::Diagnostic& diagnostic : result.clips.at(0).diagnostics) ADD_FAILURE() << diagnostic.text();
        EXPECT_EQ(result.clips[0].counts["good"], result.clips[0].ticks);
        return result;
    }

    /// Holds what `pictures_of` finds in each face to what the processor gives, in both precisions and on any streams.
    void expect_agreement(const std::string& type, graph::Settings settings,
                          const std::function<std::vector<cv::Mat>(const Face&)>& pictures_of,
                          const std::string& varied = "tested") {
        const auto outputs = [&](const char* precision, int device, int streams) {
            settings[varied + ".precision"] = precision;
            const graph::RunResult result = run(type, settings, {.device = device, .streams = streams});
            cv::Mat all;
            for (const graph::Note& note : result.clips[0].notes) {
                for (const cv::Mat& picture : pictures_of(note.value)) all.push_back(picture.reshape(1, 1).t());
            }
            return all;
        };
        const cv::Mat expected = outputs("portable", US_HOST, 1), exact = outputs("fp32", 0, 1);
        const double range = cv::norm(expected, cv::NORM_INF);
        const double in_fp32 = cv::norm(exact, expected, cv::NORM_INF) / range;
        const double in_auto = cv::norm(outputs("auto", 0, 1), expected, cv::NORM_INF) / range;
        const double by_streams = cv::norm(outputs("fp32", 0, 2), exact, cv::NORM_INF) / range;
        fmt::print("| {:<18}off by {:.1e} in fp32 and {:.1e} in auto; 2 streams differ from 1 by {:.1e}\n",
                   varied == "found" ? "detect" : type, in_fp32, in_auto, by_streams);
        EXPECT_LT(in_fp32, 1e-3);
        EXPECT_LT(in_auto, 0.04);
        EXPECT_EQ(by_streams, 0);
    }

    static std::vector<cv::Mat> restored(const Face& face) { return {face.image("crop"), face.image("spread")}; }

private:
    plugins::Registry registry_ = test::registry_of<Keep, Portrait>();
    test::TemporaryFolder folder_;
};

TEST_F(EngineOnAGpu, DetectAgreesWithTheProcessor) {
    const auto landmarks = [](const Face& face) {
        return std::vector{cv::Mat(face.get<std::vector<cv::Point2f>>("landmarks"), true)};
    };
    const graph::Settings quick{
        {"tested.model", model_file("lttgan")}, {"tested.forks", 0}, {"tested.precision", "portable"}};
    expect_agreement("gan-invert", quick, landmarks, "found");
}

TEST_F(EngineOnAGpu, GanInvertAgreesWithTheProcessor) {
    expect_agreement("gan-invert", {{"tested.model", model_file("lttgan_256")}}, restored);
}

TEST_F(EngineOnAGpu, DiffusionAgreesWithTheProcessor) {
    expect_agreement("diffusion-restore",
                     {{"tested.model", model_file("denoiser_256")}, {"ramps.frames", 2}, {"tested.plain", true}},
                     restored);
}

TEST_F(EngineOnAGpu, EmbedAgreesWithTheProcessor) {
    if (!exists(network::shipped_models_folder() / "dlib.safetensors")) GTEST_SKIP() << "dlib's weights are not here";
    expect_agreement("embed", {{"recogniser", "dlib"}},
                     [](const Face& face) { return std::vector{face["embedding"].image("descriptor")}; });
}

/// The processor time that this process has used, in its own code and in the kernel.
cv::Vec2d processor_seconds() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const auto seconds = [](timeval time) { return time.tv_sec + 1e-6 * time.tv_usec; };
    return {seconds(usage.ru_utime), seconds(usage.ru_stime)};
}

struct Load {
    int streams, batch;
    const char* precision;
};

class SpeedOnAGpu : public EngineOnAGpu, public testing::WithParamInterface<Load> {};

INSTANTIATE_TEST_SUITE_P(, SpeedOnAGpu,
                         testing::Values(Load{4, 4, "auto"}, Load{4, 4, "fp32"}, Load{2, 4, "auto"}, Load{2, 8, "auto"},
                                         Load{4, 1, "auto"}),
                         [](const auto& info) {
                             const Load& load = info.param;
                             return fmt::format("{}_by_{}_{}", load.streams, load.batch, load.precision);
                         });

TEST_P(SpeedOnAGpu, GanInvertRestoresEveryFace) {
    using Seconds = std::chrono::duration<double>;
    constexpr int faces = 2000;
    const auto [streams, batch, precision] = GetParam();

    std::optional<graph::Span::Clock::time_point> first;
    cv::Vec2d used_before, used;  // the latter in ms for each face
    Seconds all{}, in_node{}, in_passes{};
    int passes = 0;
    graph::RunOptions options{.device = 0, .streams = streams};
    options.on_span = [&](const graph::Span& span) {
        if (!span.row.empty()) {
            ++passes;
            in_passes += span.end - span.start;
        }
        if (span.hook != "process" || !span.row.empty()) return;
        if (!first) used_before = processor_seconds();
        if (span.tick == faces - 1) used = (processor_seconds() - used_before) * (1e3 / faces);
        all = span.end - (first = first.value_or(span.start)).value();
        if (span.node == "tested") in_node += span.end - span.start;
    };
    const graph::Settings settings{{"tested.model", model_file("lttgan_256")},
                                   {"tested.batch", batch},
                                   {"tested.precision", precision},
                                   {"aligned", true},
                                   {"ramps.frames", faces},
                                   {"kept.wanted", false}};
    const graph::RunResult result = run("gan-invert", settings, options);

    ASSERT_EQ(result.clips[0].counts.at("generated"), faces);
    fmt::print(
        "| {:4.0f} faces/s on {} streams, batch {}, {}. A pass: {:.1f} faces, {:.1f} ms, {:.1f} at once. "
        "A face: {:.1f} ms in the node, {:.1f} + {:.1f} ms of user and system time\n",
        faces / all.count(), streams, batch, result.notes.at(0).value.get<std::string>("backend"), 1.0 * faces / passes,
        1e3 * in_passes.count() / passes, in_passes / all, 1e3 * in_node.count() / faces, used[0], used[1]);
    if (streams > 1) {
        EXPECT_GT(in_passes, all) << "the streams' passes should overlap";
    }
}

}  // namespace
}  // namespace unshimmer
