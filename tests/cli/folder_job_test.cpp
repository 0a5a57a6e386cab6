// What a long job meets: kills, interruptions, a full disk and a long clip.

#include <chrono>
#include <csignal>
#include <fstream>
#include <map>
#include <random>
#include <thread>

#include "tests/cli/outcome.hpp"
#include "tests/lib/media/video_fixture.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/full_disk.hpp"

namespace unshimmer {
namespace {

namespace fs = std::filesystem;
using test::exits_with;
using test::run_program;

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
    {
        const test::ScopedVariable dirty("MALLOC_PERTURB_", "37");  // no encoder may depend on what fresh memory holds
        ASSERT_THAT(run("in", "whole"), exits_with(0));
    }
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
        EXPECT_THAT(run("in", "out"), exits_with(1, "0.mp4: cannot write it"));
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

TEST_F(FolderJob, AnInterruptedClipStaysPlayableUnderAnotherName) {
    const std::string endless =
        folder.write("endless.json", R"({"version": 1, "params": {"input": null, "output": null},
        "nodes": {"in": {"type": "read", "params": {"path": "$input", "repeat": 1000000}},
                  "out": {"type": "write", "inputs": {"frame": "in"}, "params": {"path": "$output"}}}})");
    const auto outcome =
        run_program({"run", endless, folder / "in/1.png", "-o", folder / "out/a.mp4"}, [&](int process) {
            const auto has_begun = [&] { return exists(folder / "out") && !is_empty(folder / "out"); };
            for (int i = 0; i < 3000 && !has_begun(); ++i) wait_ms(10);
            kill(process, SIGINT);
        });
    EXPECT_EQ(outcome.status, 130);
    EXPECT_EQ(shell("ls -A out"), "a.partial.mp4\n");
    EXPECT_FALSE(read("out/a.partial.mp4").empty());
    EXPECT_THAT(damage, testing::IsEmpty());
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
