// The device's form of each operation, and of both nodes, against the host's. All run through the engine.

#include "tests/nodes/degrade/device_checks.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>

#include "kit/lent_stream.hpp"
#include "lib/degrade/operations.hpp"
#include "lib/degrade/pupil.hpp"
#include "lib/imaging/pixels.hpp"
#include "tests/graph/support.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::degrade {
namespace {

using namespace operations;

cv::Mat uniform(cv::Size size, int type, double low, double high, int seed = 1) {
    cv::Mat values(size, type);
    cv::RNG(seed).fill(values.reshape(1), cv::RNG::UNIFORM, low, high);
    return values;
}

/// Detail at two scales, from black to white.
cv::Mat picture(cv::Size size, int type) {
    const int floats = CV_32FC(CV_MAT_CN(type));
    const cv::Mat broad = resize(uniform({9, 7}, floats, -0.1, 1.1), size);
    return imaging::converted(imaging::clamped(broad + uniform(size, floats, -0.2, 0.2)), type);
}

/// What the graph under test reads and writes. Runs are one at a time.
struct Exchange {
    std::vector<cv::Mat> given, kept;
    std::function<Value(Call&, const Frame&)> change;
};
Exchange exchange;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

struct Give {
    static constexpr auto name = "give";
    Output frame{"frame", "frame", adds("image")};

    struct State {};
    std::vector<Value> clips(Call&) const { return {Value::record({{"name", "clip"}})}; }
    State open(Call&) const { return {}; }

    bool next(State&, Call& call) const {
        if (call.tick() == std::ssize(exchange.given)) return false;
        call.set(frame, Value::record({{"image", exchange.given[call.tick()]}}));
        return true;
    }
};

struct Change {
    static constexpr auto name = "change";
    Input frame{"frame", "frame", needs("image")};
    Output changed{"frame", "frame"};

    void setup(Call& call) { call.use_stream(); }
    void process(Call& call) const {
        call.set(changed, call.get(frame).with("image", exchange.change(call, call.get(frame))));
    }
};

struct Keep {
    static constexpr auto name = "keep";
    static constexpr auto concurrency = Concurrency::serial;
    Input frame{"frame", "frame", needs("image")};

    void process(Call& call) const {
        EXPECT_EQ(call.get(frame)["image"].layout().device, call.device()) << "it was made on the other side";
        exchange.kept.push_back(call.get(frame).image().clone());
    }
};

struct Stage {
    std::string type, params = "{}";
};

std::vector<cv::Mat> run(const std::vector<Stage>& stages, const std::vector<cv::Mat>& pictures,
                         graph::RunOptions options) {
    std::string nodes = R"("n0": {"type": "give"})";
    for (std::size_t i = 0; i <= stages.size(); ++i) {
        const Stage stage = i < stages.size() ? stages[i] : Stage{"keep"};
        nodes += fmt::format(R"(, "n{}": {{"type": "{}", "params": {}, "inputs": {{"frame": "n{}"}}}})", i + 1,
                             stage.type, stage.params, i);
    }
    plugins::Registry registry = test::registry_of<Give, Change, Keep>();
    registry.add(*detail::Plugin::self().describe(&host(), "degrade"), "degrade");
    const test::TemporaryFolder folder;
    const auto file = folder.write("graph.json", R"({"version": 1, "nodes": {)" + nodes + "}}");

    exchange.given = pictures;
    options.threads = 2;
    const graph::RunResult result = graph::run(graph::load_graph(file, registry, {}), options);
    for (const graph::Diagnostic& diagnostic : result.clips.at(0).diagnostics) ADD_FAILURE() << diagnostic.text();
    return std::exchange(exchange.kept, {});
}

graph::RunOptions on(const Subject& subject, int streams = 3) {
    return {.device = 0, .streams = streams, .open_device = subject.open};
}

/// In levels of 255.
struct Gap {
    double largest = 0, rms = 0;
};

Gap gap_between(const std::vector<cv::Mat>& found, const std::vector<cv::Mat>& expected) {
    EXPECT_EQ(found.size(), expected.size());
    Gap gap;
    for (std::size_t i = 0; i < std::min(found.size(), expected.size()); ++i) {
        EXPECT_EQ(found[i].type(), expected[i].type()) << "picture " << i;
        EXPECT_TRUE(cv::checkRange(found[i])) << "picture " << i;
        const cv::Mat levels = (imaging::to_float(found[i]) - imaging::to_float(expected[i])) * 255;
        gap.largest = std::max(gap.largest, cv::norm(levels, cv::NORM_INF));
        gap.rms = std::max(gap.rms, cv::norm(levels) / std::sqrt(levels.total() * levels.channels()));
    }
    return gap;
}

void expect_agreement(const Subject& subject, const std::string& what, const std::vector<Stage>& stages,
                      const std::vector<cv::Mat>& pictures, Gap allowed) {
    const Gap gap = gap_between(run(stages, pictures, on(subject)), run(stages, pictures, {}));
    fmt::print("| {}: differs from the host by at most {:.2g} levels of 255, RMS {:.2g}\n", what, gap.largest, gap.rms);
    EXPECT_LE(gap.largest, allowed.largest) << what;
    EXPECT_LE(gap.rms, allowed.rms) << what;
}

/// In grey and in colour, from one pixel to more than one block of threads.
std::vector<cv::Mat> pictures_of(int depth) {
    return {picture({67, 45}, CV_MAKETYPE(depth, 3)), picture({40, 52}, depth), picture({2, 5}, CV_MAKETYPE(depth, 3)),
            picture({1, 1}, depth)};
}

constexpr Gap rounding{0.01, 0.005}, one_level{1.01, 1.01};

void expect_operation(const Subject& subject, const std::string& what, const auto& operation, int depth = CV_32F,
                      Gap allowed = rounding) {
    exchange.change = [&](Call& call, const Frame& frame) { return changed_image(call, frame, operation); };
    expect_agreement(subject, what, {{"change"}}, pictures_of(depth), allowed);
}

TEST_P(DegradeChecks, ConversionsAndCurvesAreTheHosts) {
    const Subject& on = GetParam();
    expect_operation(on, "8 bits to floats", [](const auto& x) { return at_depth(x, CV_32F); }, CV_8U);
    expect_operation(on, "floats to 16 bits", [](const auto& x) { return at_depth(x, CV_16U); });
    expect_operation(on, "to_linear", [](const auto& x) { return to_linear(x); }, CV_16U);
    expect_operation(on, "to_srgb", [](const auto& x) { return to_srgb(x); });
    expect_operation(on, "there and back", [](const auto& x) { return to_srgb(beside(x, on_host(to_linear(x)))); });
}

TEST_P(DegradeChecks, ResizingIsTheHosts) {
    for (const cv::Size size : {cv::Size(20, 26), cv::Size(13, 7), cv::Size(150, 97), cv::Size(90, 11)}) {
        const std::string to = fmt::format(" to {} x {}", size.width, size.height);
        expect_operation(GetParam(), "resample" + to, [&](const auto& x) { return resample(x, size); });
        expect_operation(GetParam(), "resize" + to, [&](const auto& x) { return resize(x, size); });
    }
    const auto both = [](const auto& x) { return resize(resample(x, {20, 26}), {33, 41}); };
    expect_operation(GetParam(), "resample and resize in 8 bits", both, CV_8U, one_level);
}

TEST_P(DegradeChecks, FiltersAreTheHosts) {
    const cv::Mat wide = uniform({15, 13}, CV_32F, 0, 0.01), across = uniform({1, 7}, CV_32F, 0, 0.3),
                  down = uniform({3, 1}, CV_32F, 0, 0.6, 2);
    expect_operation(GetParam(), "filter", [&](const auto& x) { return filter(x, wide); });
    expect_operation(GetParam(), "separable filter", [&](const auto& x) { return filter(x, across, down); });
}

TEST_P(DegradeChecks, TheVaryingBlurIsTheHosts) {
    const Pupil pupil(4);
    const auto psf_of = [&](int cell, cv::Point centre) {
        return pupil.psf(uniform({pupil.modes(), 1}, CV_32F, -2, 2, 1 + cell + centre.x));
    };
    for (const double spacing_px : {9.0, 30.0}) {
        expect_operation(GetParam(), fmt::format("blur in cells of {} px", spacing_px), [&](const auto& x) {
            VaryingBlur cells(x.size(), spacing_px, pupil.psf_side());
            return blur(x, cells, psf_of);
        });
    }
}

TEST_P(DegradeChecks, WarpsAndNoiseAreTheHosts) {
    expect_operation(GetParam(), "sample", [](const auto& x) {
        cv::Mat spare;
        return sample(x, uniform({31, 23}, CV_32FC2, -20, 90), spare);
    });

    // Between the steps that places are rounded to, and clear of the ties.
    const auto field = [](const auto& x, int seed) {
        cv::Mat shifts;
        uniform(x.size(), CV_32S, -31, 32, seed).convertTo(shifts, CV_32F, 1.0 / 32, 0.3 / 32);
        return beside(x, shifts);
    };
    expect_operation(GetParam(), "displace", [&](const auto& x) { return displace(x, field(x, 1), field(x, 2)); });
    expect_operation(GetParam(), "add_noise",
                     [](const auto& x) { return add_noise(x, uniform(x.size(), x.type(), -0.5, 0.5, 2)); });
}

std::vector<cv::Mat> clip() {
    const cv::Mat colour = picture({72, 56}, CV_8UC3);
    return {colour, colour, colour, picture({45, 61}, CV_16UC1), picture({3, 2}, CV_32FC3)};
}

TEST_P(DegradeChecks, TheTurbulenceNodeGivesTheHostsFrames) {
    for (const char* params : {"{}", R"({"strength": 6, "aperture": 40, "sampling": 2.3, "sway": 4})",
                               R"({"sampling": 0.7, "shrink": 2, "aperture": 12, "noise": 0})"}) {
        expect_agreement(GetParam(), fmt::format("turbulence {}", params), {{"turbulence", params}}, clip(),
                         {1.01, 0.1});
    }
}

TEST_P(DegradeChecks, TheElasticNodeGivesTheHostsFrames) {
    std::vector<cv::Mat> frames = clip();
    frames.push_back(picture({300, 260}, CV_8UC3));
    expect_agreement(GetParam(), "elastic-degrade", {{"elastic-degrade"}}, frames, {2.01, 0.7});

    // One level's difference can tip a JPEG coefficient.
    expect_agreement(GetParam(), "elastic-degrade with JPEG", {{"elastic-degrade", R"({"preset": "blind"})"}}, frames,
                     {16, 2});
}

TEST_P(DegradeChecks, AChainGivesTheSameFramesOnAnyStreams) {
    const std::vector<Stage> chain{{"turbulence", R"({"aperture": 100})"}, {"elastic-degrade"}};
    const std::vector<cv::Mat> frames(12, picture({40, 32}, CV_8UC3));
    const std::vector<cv::Mat> alone = run(chain, frames, on(GetParam(), 1));
    EXPECT_EQ(gap_between(run(chain, frames, on(GetParam(), 4)), alone).largest, 0);
    EXPECT_GT(gap_between({alone.at(0)}, {alone.at(1)}).largest, 2);
}

}  // namespace

void compare_at_full_size(const Subject& subject, const std::string& node, int frames) {
    const std::vector<cv::Mat> few(3, picture({512, 512}, CV_8UC3)), many(frames, few[0]);
    expect_agreement(subject, node + " at 512 px", {{node}}, few, {2.01, 0.7});
    for (const graph::RunOptions& options : {graph::RunOptions{}, on(subject, 4)}) {
        const auto start = std::chrono::steady_clock::now();
        run({{node}}, many, options);
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
        fmt::print("| {} at 512 px on {}: {:.0f} frames a second\n", node,
                   options.device == US_HOST ? "2 threads" : "4 streams", frames / took.count());
    }
}

}  // namespace unshimmer::degrade
