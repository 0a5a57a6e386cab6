// What needs a face or a whole process to show. The tests in tests/nodes/media cover the files themselves.

#include <chrono>
#include <csignal>
#include <fstream>
#include <map>
#include <opencv2/imgproc.hpp>
#include <random>
#include <thread>

#include "nodes/imaging/pixels.hpp"
#include "nodes/imaging/warp.hpp"
#include "nodes/media/label.hpp"
#include "tests/nodes/imaging/portrait.hpp"
#include "tests/nodes/media/video_fixture.hpp"
#include "tests/support/full_disk.hpp"
#include "tests/support/program.hpp"

namespace unshimmer {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using test::difference;
using test::run_program;
using testing::HasSubstr;

class AwkwardFaces : public test::VideoTest {
protected:
    AwkwardFaces() {
        cv::copyMakeBorder(imaging::blurred(test::portrait_crop(128), 2), scene, 0, 0, 0, 64, cv::BORDER_CONSTANT,
                           cv::Scalar::all(0.5));
    }

    void save(const std::string& name, const media::Picture& picture) {
        folder.write("in/" + name, media::encode_picture(name, picture, {}, warn));
    }

    void restore_all() const {
        const auto outcome =
            run_program({"restore", folder / "in", "-o", folder / "out", "--lossless", "--frames", "1"});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    media::Picture result(const std::string& name) const { return media::read_picture(folder / "out" / name, warn); }

    cv::Mat scene;
    const cv::Rect background{136, 0, 56, 128};
};

TEST_F(AwkwardFaces, AreRestoredInTurnedTransparentGreyAndDeepPicturesOfAnyName) {
    const cv::Mat colour = imaging::converted(scene, CV_8UC3), alpha = test::noise(scene.size(), CV_8U);
    const cv::Mat twelve_bits = imaging::converted(scene, CV_16UC1) / 16;
    const std::string exif_6 = "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0"s;
    const std::vector<std::string> names{"顔 é Ж.png", "cam 12:30:05.png", "100%d.png", "-x.png", "[a].png"};
    for (const std::string& name : names) save(name, {colour});
    save("turned.png", {media::Orientation::from_exif(6).inverse().apply(colour), {}, {.exif = exif_6}});
    save("alpha.png", {colour, alpha});
    save("grey_as_rgb.png", {imaging::converted(imaging::converted(scene, CV_8UC1), CV_8UC3)});
    save("twelve.tif", {twelve_bits});
    restore_all();

    const media::Picture plain = result(names[0]);
    EXPECT_GT(difference(plain.image, colour), 8);
    EXPECT_TRUE(media::is_labelled(plain.metadata.xmp));
    for (const std::string& name : names) EXPECT_EQ(difference(result(name).image, plain.image), 0) << name;
    EXPECT_EQ(difference(result("turned.png").image, plain.image), 0);
    EXPECT_EQ(difference(result("alpha.png").image, plain.image), 0);
    EXPECT_EQ(difference(result("alpha.png").alpha, alpha), 0);

    std::vector<cv::Mat> channels;
    cv::split(result("grey_as_rgb.png").image, channels);
    EXPECT_EQ(difference(channels.at(0), channels.at(1)) + difference(channels.at(0), channels.at(2)), 0);
    EXPECT_GT(difference(result("twelve.tif").image, twelve_bits), 8 * 16);
    EXPECT_EQ(difference(result("twelve.tif").image(background), twelve_bits(background)), 0);
}

TEST_F(AwkwardFaces, AreRestoredAlikeInRotatedAndAnamorphicVideo) {
    media::save_picture(folder / "face.png", scene, files::Existing::refuse);
    create_directory(folder / "in");
    const std::string clip = " -frames:v 6 -c:v ffv1 -pix_fmt yuv444p ";
    ffmpeg("-loop 1 -i face.png" + clip + "in/upright.mkv -vf transpose=1" + clip + "side.mkv" +
           " -vf scale=96:128,setsar=2" + clip + "in/squeezed.mkv");
    ffmpeg("-display_rotation 90 -i side.mkv -c copy in/rotated.mkv");
    restore_all();

    const cv::Mat before = read("in/upright.mkv").at(3).image, after = read("out/upright.mkv").at(3).image;
    EXPECT_GT(difference(before, after), 8);
    EXPECT_THAT(probe("out/upright.mkv", "format_tags=comment"), HasSubstr("generated pixels"));
    EXPECT_EQ(digest("out/rotated.mkv"), digest("out/upright.mkv"));
    const cv::Mat widened = imaging::resample(read("out/squeezed.mkv").at(3).image, scene.size());
    EXPECT_GT(cv::PSNR(widened, after), cv::PSNR(before, after));
}

/// A graph that only reads and writes, over a folder of pictures and clips.
class FolderJob : public test::VideoTest {
protected:
    FolderJob() {
        create_directory(folder / "in");
        ffmpeg(pattern + tone + h264 + "-s 112x64 in/0.mp4 -frames:v 3 in/%d.png");
        for (const char* name : {"2.mp4", "4.mp4", "5.mp4"}) fs::copy(folder / "in/0.mp4", folder / "in" / name);
    }

    test::Outcome run(const std::string& input, const std::string& output,
                      const std::function<void(int)>& meanwhile = {}) const {
        return run_program({"run", graph, folder / input, "-o", folder / output, "--resume", "--threads", "2"},
                           meanwhile);
    }

    std::map<std::string, std::string> visible_files(const std::string& name) const {
        std::map<std::string, std::string> found;
        for (const fs::path& path : fs::directory_iterator(folder / name)) {
            if (!path.filename().native().starts_with('.')) found[path.filename()] = test::read_file(path);
        }
        return found;
    }

    /// The process's peak memory so far, or 0 once it has ended.
    static long peak_kb(int process) {
        std::ifstream status("/proc/" + std::to_string(process) + "/status");
        long kb = 0;
        for (std::string word; status >> word;) {
            if (word == "VmHWM:") status >> kb;
        }
        return kb;
    }

    static void wait_ms(unsigned count) { std::this_thread::sleep_for(std::chrono::milliseconds(count)); }

    const std::string graph = folder.write("copy.json", R"({"version": 1,
        "params": {"input": null, "output": null, "resume": null},
        "nodes": {"in": {"type": "read", "params": {"path": "$input"}},
                  "out": {"type": "write", "inputs": {"frame": "in"}, "params": {"path": "$output", "resume": "$resume"}}}})");
};

TEST_F(FolderJob, SurvivesKillsAndAFullDiskAndResumesToTheSameResult) {
    const auto inputs = visible_files("in");
    setenv("MALLOC_PERTURB_", "37", 1);  // no encoder may depend on what fresh memory holds
    ASSERT_EQ(run("in", "whole").status, 0);
    unsetenv("MALLOC_PERTURB_");
    const auto whole = visible_files("whole");
    std::map<std::string, fs::file_time_type> finished;
    const auto expect_only_finished_files = [&] {
        for (const auto& [name, bytes] : visible_files("out")) {
            const auto time = last_write_time(folder / "out" / name);
            EXPECT_TRUE(bytes == whole.at(name) && finished.emplace(name, time).first->second == time) << name;
        }
    };

    {
        const test::FullDisk disk(whole.at("0.mp4").size() / 2);
        const test::Outcome outcome = run("in", "out");
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("0.mp4: cannot write it"));
    }
    expect_only_finished_files();

    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same moments on every run
    int kills = 0;
    for (int attempt = 0; attempt < 4; ++attempt) {
        shell("rm -f out/.*.unfinished");
        const auto idle_since = last_write_time(folder / "out");
        const auto kill_at_work = [&](int process) {
            while (last_write_time(folder / "out") == idle_since && peak_kb(process) > 0) wait_ms(1);
            wait_ms(random() % 20);
            kill(process, SIGKILL);
        };
        kills += run("in", "out", kill_at_work).status == -SIGKILL;
        expect_only_finished_files();
    }
    EXPECT_GT(kills, 0);

    EXPECT_EQ(run("in", "out").status, 0);
    expect_only_finished_files();
    EXPECT_EQ(shell("ls -A out"), shell("ls -A whole"));
    EXPECT_TRUE(visible_files("in") == inputs);
}

TEST_F(FolderJob, NeedsNoMoreMemoryForALongClip) {
    const auto peak_for = [&](int seconds) {
        const std::string name = std::to_string(seconds) + "s.mkv";
        ffmpeg("-stream_loop " + std::to_string(seconds - 1) + " -i in/0.mp4 -c copy " + name);
        long peak = 0;
        const auto watch = [&](int process) {
            for (long kb = 0; (kb = peak_kb(process)) > 0; wait_ms(2)) peak = kb;
        };
        EXPECT_EQ(run(name, "out", watch).status, 0);
        return static_cast<double>(peak);
    };
    // Keeping the long clip's frames would add 45 MB.
    EXPECT_LT(peak_for(60), 1.1 * peak_for(6));
}

}  // namespace
}  // namespace unshimmer
