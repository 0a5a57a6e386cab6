// Addresses and pipes, each served by the test itself, and what a signal keeps.

#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <sstream>

#include "lib/imaging/pixels.hpp"
#include "tests/cli/loopback_server.hpp"
#include "tests/cli/outcome.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/lib/media/video_fixture.hpp"

namespace unshimmer {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using test::Client;
using test::exits_with;
using test::LoopbackServer;
using test::Outcome;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

bool comes_true(const std::function<bool()>& condition) {
    for (int i = 0; i < 6000 && !condition(); ++i) std::this_thread::sleep_for(10ms);
    return condition();
}

/// The last whole number of this name in some JSON.
long number(const std::string& json, const std::string& key) {
    const std::size_t at = json.rfind('"' + key + "\":");
    return at == std::string::npos ? -1 : std::stol(json.substr(at + key.size() + 3));
}

Words events_in(const std::string& lines) {
    const std::string start = R"({"event":")";
    Words events;
    std::istringstream text(lines);
    for (std::string line; std::getline(text, line);)
        events.push_back(line.substr(start.size(), line.find('"', start.size()) - start.size()));
    std::erase(events, "dropped");  // which a busy machine may add
    return events;
}

std::string with_length(const std::string& body) {
    return fmt::format("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
}

class Live : public test::VideoTest {
protected:
    Live() {
        folder.write("copy.json", R"({"version": 1, "nodes": {
            "in": {"type": "read", "expose": [{"path": "input"}, "live", "timeout", "reconnect"]},
            "out": {"type": "write", "inputs": {"frame": "in"}, "expose": [{"path": "output"}, "lossless"]}}})");
    }

    std::string at(const std::string& name) const { return folder / name; }

    std::string made(const std::string& name, const std::string& arguments) const {
        ffmpeg(arguments + name);
        return test::read_file(at(name));
    }

    /// Someone who stands still, as in `face.png`.
    std::string face_clip(const std::string& name, int frames) const {
        const media::Picture face{imaging::converted(test::portrait_crop(128), CV_8UC3)};
        folder.write("face.png", media::encode_picture("face.png", face, {}, warn));
        return made(name, fmt::format("-loop 1 -i face.png -frames:v {} -pix_fmt yuv420p {}", frames, h264));
    }

    Outcome copy(const std::string& input, const std::string& output, Words more = {"--json"}) const {
        more.insert(more.begin(), {"run", at("copy.json"), input, "-o", at(output)});
        return test::run_program(more);
    }

    /// The summary of a copy whose output is not taken for two seconds, after `before` has started its sender.
    std::string copy_slowly(const std::string& input, const std::string& before = "") const {
        shell(fmt::format(
            "{} '{}' run copy.json {} -o - --reconnect 0 --json 2>said | (head -c 1; sleep 2; cat) >out.y4m", before,
            test::built_file("bin/unshimmer").string(), input));
        return test::read_file(at("said"));
    }

    bool has_begun(const std::string& output_folder) const {
        return comes_true([&] { return fs::exists(at(output_folder)) && !fs::is_empty(at(output_folder)); });
    }

    const std::string long_pattern = "-f lavfi -i testsrc2=s=96x64:r=25:d=20 ";
};

TEST_F(Live, AFileOnAWebServerIsReadOnceAndWholeWithItsSound) {
    // Its index is at its end, further than libav can go back without the server's help.
    const std::string file = made("a.mp4", "-f lavfi -i testsrc2=s=320x240:d=1 " + tone + h264 + "-qp 0 ");
    const LoopbackServer server([&](const Client& client) {
        client.request();
        client.send(with_length(file));
    });
    EXPECT_THAT(copy("http://" + server.host() + "/a.mp4", "out.mkv", {"--lossless"}), exits_with(0));
    EXPECT_EQ(digest("out.mkv"), digest("a.mp4"));
    const auto sound = [&](const std::string& name) { return probe(name, "packet=size", "a"); };
    EXPECT_EQ(sound("out.mkv"), sound("a.mp4"));
    EXPECT_EQ(server.connections(), 1);
}

TEST_F(Live, AFileThatIsServedWithNoLengthIsNotPlayedAgain) {
    const std::string file = made("a.ts", long_pattern + h264);
    const LoopbackServer server([&](const Client& client) {
        client.request();
        client.send("HTTP/1.0 200 OK\r\n\r\n" + file);
    });
    const Outcome outcome = copy("http://" + server.host(), "out.y4m");
    EXPECT_THAT(outcome, exits_with(0));
    EXPECT_EQ(number(outcome.out, "frames"), 500);
    EXPECT_EQ(server.connections(), 1);
}

TEST_F(Live, AFileThatBreaksOffOnAWebServerIsDamaged) {
    const std::string answer = with_length(made("a.ts", long_pattern + h264));
    const LoopbackServer server([&](const Client& client) {
        client.request();
        client.send(answer.substr(0, answer.size() / 2));
    });
    EXPECT_THAT(copy("http://" + server.host(), "out.y4m"), exits_with(1, "broke off"));
    EXPECT_GT(read("out.y4m").size(), 200);
}

TEST_F(Live, AWebCamerasJpegFramesAreReadUntilItFallsSilent) {
    const std::string jpeg = made("a.jpg", pattern + "-frames:v 1 ");
    const LoopbackServer server([&](const Client& client) {
        client.request();
        client.send("HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=next\r\n\r\n");
        for (int i = 0; i < 40; ++i) {
            client.send(fmt::format("--next\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n{}\r\n",
                                    jpeg.size(), jpeg));
        }
        client.stay_silent();
    });
    const Outcome outcome =
        copy("http://" + server.host(), "out.mkv", {"--json", "--reconnect", "0", "--timeout", "3"});
    EXPECT_THAT(outcome, exits_with(1, "sent no video for 3 s"));
    EXPECT_EQ(number(outcome.out, "frames") + number(outcome.out, "dropped"), 40);
}

TEST_F(Live, NoRedirectOrPlaylistLeadsToAnotherAddress) {
    const LoopbackServer other([](const Client&) {});
    const auto refusal = [&](const std::string& scheme, const std::string& answer) {
        const LoopbackServer server([&](const Client& client) {
            client.request();
            client.send(answer);
        });
        return copy(scheme + "://" + server.host() + "/a.m3u8", "out.mp4");
    };
    const auto location = [&](const char* scheme) {
        return fmt::format("Location: {}://{}/\r\n\r\n", scheme, other.host());
    };
    EXPECT_THAT(refusal("http", "HTTP/1.0 302 Found\r\n" + location("http")), exits_with(1, "redirects"));
    EXPECT_THAT(refusal("rtsp", "RTSP/1.0 302 Found\r\nCSeq: 1\r\n" + location("rtsp")), exits_with(1, "redirects"));
    const std::string list = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://" + other.host() + "/a.ts\n";
    EXPECT_THAT(refusal("http", with_length(list)), exits_with(1, "is a playlist"));
    EXPECT_EQ(other.connections(), 0);
}

TEST_F(Live, AnInputThatGivesNoVideoFailsWithTheReason) {
    const std::string dead = LoopbackServer([](const Client&) {}).host();
    const LoopbackServer silent([](const Client& client) { client.stay_silent(); });
    for (const std::string scheme : {"rtsp://", "http://", "tcp://"}) {
        EXPECT_THAT(copy(scheme + dead, "out.mp4"), exits_with(1, scheme + dead, "Connection refused"));
        EXPECT_THAT(copy(scheme + silent.host(), "out.mp4", {"--timeout", "0.2"}),
                    exits_with(1, "sent no video for 0.2 s"));
    }
    EXPECT_THAT(copy("udp://" + dead, "out.mp4", {"--timeout", "0.2"}), exits_with(1, "sent no video for 0.2 s"));
    ASSERT_EQ(mkfifo(at("pipe").c_str(), 0600), 0);
    EXPECT_THAT(copy(at("pipe"), "out.mp4", {"--timeout", "0.2"}), exits_with(1, "sent no video for 0.2 s"));

    const std::string sound = made("sound.ts", tone);
    const LoopbackServer radio([&](const Client& client) { client.send(sound); });
    EXPECT_THAT(copy("tcp://" + radio.host(), "out.mp4"), exits_with(1, "no video stream (it has 1 audio stream)"));
    EXPECT_THAT(copy("/dev/null", "out.mp4"), exits_with(1, "cannot read it as a V4L2 camera"));
    EXPECT_THAT(copy("ftp://" + dead, "out.mp4"), exits_with(1, "expected rtsp"));
    EXPECT_FALSE(fs::exists(at("out.mp4")));
}

TEST_F(Live, APasswordIsSentToItsServerAndKeptNowhere) {
    const std::string file = face_clip("a.ts", 8);
    const LoopbackServer server([&](const Client& client) {
        const bool is_known = client.request().find("Basic YWRhOnNlc2FtZQ==") != std::string::npos;
        client.send(is_known ? with_length(file) : "HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm=\"a\"\r\n\r\n");
    });
    const std::string address = "http://ada:sesame@" + server.host() + "/main?key=sesame";
    const auto run = [](const Words& words, int status) {
        const Outcome outcome = test::run_program(words);
        EXPECT_THAT(outcome, exits_with(status));
        EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("sesame")));
        return outcome.err;
    };
    run({"restore", address, "-o", at("out"), "--method", "none", "--faces", at("out"), "--report", at("out/a.json"),
         "--html", at("out/a.html"), "--trace", at("out/trace.json"), "--events"},
        0);
    run({"verify", address, address, "--method", "none", "--html", at("out/b.html"), "--json"}, 0);
    run({"enrol", address, "-o", at("out/a.gallery"), "--method", "none"}, 0);
    EXPECT_THAT(test::run_program({"gallery", "list", at("out/a.gallery")}).out,
                HasSubstr("http://***@" + server.host()));
    EXPECT_THAT(run({"replay", at("out/a.json")}, 2), HasSubstr("cannot be replayed, as it read the stream"));
    EXPECT_THAT(run({"degrade", address, "-o", at("b.mp4"), "--case", at("case")}, 2),
                HasSubstr("--case keeps a copy"));
    run({"degrade", at("a.ts"), "-o", address}, 2);
    run({"degrade", at("a.ts"), address, "-o", at("b.mp4")}, 2);
    run({"degrade", "http://ada:not-sesame@" + server.host(), "-o", at("b.mp4")}, 1);
    run({"degrade", "srt://" + server.host() + "?passphrase=sesame", "-o", at("b.mp4"), "--timeout", "0.2"}, 1);
    EXPECT_EQ(shell("find . -name '*sesame*'; grep -rl sesame out; true"), "");
}

TEST_F(Live, AStreamThatDropsIsReconnectedOnOneClockWithItsSound) {
    const std::string clip = made("a.ts", pattern + tone + h264);
    const LoopbackServer server([&](const Client& client) {
        if (client.number < 2) client.send(clip);
    });
    const Outcome outcome = copy("tcp://" + server.host(), "out.mkv", {"--events", "--reconnect", "1"});
    EXPECT_THAT(outcome, exits_with(1, "did not come back in 1 s"));
    EXPECT_THAT(events_in(outcome.out), testing::ElementsAre("disconnected", "reconnected", "disconnected", "summary"));
    EXPECT_EQ(number(outcome.out, "frames") + number(outcome.out, "dropped"), 50);
    EXPECT_EQ(number(outcome.out, "disconnections"), 2);

    const std::vector<media::Frame> frames = read("out.mkv");
    ASSERT_EQ(frames.size(), number(outcome.out, "frames"));
    EXPECT_NEAR(frames.front().time, 0, 0.05);
    EXPECT_GT(frames.back().time, 2.3);
    const std::string sound_times = probe("out.mkv", "packet=pts_time", "a");
    EXPECT_NEAR(std::stod(sound_times), 0, 0.05);
    EXPECT_NEAR(std::stod(sound_times.substr(sound_times.rfind('\n'))), frames.back().time, 0.1);
}

TEST_F(Live, NoTrackCrossesAnOutageOrARestartOfTheSendersClock) {
    const std::string clip = face_clip("a.ts", 20);
    const LoopbackServer server([&](const Client& client) {
        if (client.number < 2) client.send(client.number == 0 ? clip : clip + clip);
    });
    const Outcome outcome = test::run_program({"restore", "tcp://" + server.host(), "-o", at("out.mkv"), "--method",
                                               "none", "--aligned", "--reconnect", "1", "--json"});
    EXPECT_GE(number(outcome.out, "tracks"), 3) << outcome;
}

TEST_F(Live, ASenderThatIsFasterLosesWholeFramesWhichAreCounted) {
    const std::string clip = made("a.ts", long_pattern + h264);
    const LoopbackServer server([&](const Client& client) { client.send(clip); });
    const std::string said = copy_slowly("tcp://" + server.host());
    EXPECT_THAT(said, HasSubstr("frames were dropped"));
    EXPECT_GT(number(said, "dropped"), 0);
    EXPECT_EQ(number(said, "frames") + number(said, "dropped"), 500);

    // Each frame that is left is one of the sender's, and the last is its newest.
    const std::vector<media::Frame> sent = read("a.ts"), kept = read("out.y4m");
    auto place = sent.begin();
    for (const media::Frame& frame : kept) {
        place =
            std::find_if(place, sent.end(), [&](auto& each) { return test::difference(each.image, frame.image) == 0; });
        ASSERT_NE(place++, sent.end());
    }
    EXPECT_EQ(place, sent.end());
}

TEST_F(Live, ARecordingInAPipeLosesNothingToASlowRun) {
    ffmpeg("-f lavfi -i testsrc2=s=96x64:r=25:d=60 " + h264 + "a.mkv");  // more than the backlog holds
    EXPECT_EQ(number(copy_slowly("pipe", "mkfifo pipe; cat a.mkv >pipe &"), "frames"), 1500);
    EXPECT_EQ(digest("out.y4m"), digest("a.mkv"));
    EXPECT_EQ(number(copy_slowly("-", "cat a.mkv |"), "frames"), 1500);
}

TEST_F(Live, AStopOfASilentStreamKeepsItsVideoUnderItsOwnName) {
    const std::string clip = made("a.ts", "-f lavfi -i testsrc2=s=96x64:r=25:d=2 " + h264);
    const LoopbackServer server([&](const Client& client) {
        client.send(clip);
        client.stay_silent();
    });
    const Words words{"run",    at("copy.json"), "tcp://" + server.host(), "-o", at("out/a.mp4"), "--timeout", "1000",
                      "--json", "--report",      at("report.json")};
    const Outcome outcome = test::run_program(words, [&](int program) {
        EXPECT_TRUE(has_begun("out"));
        kill(program, SIGTERM);
        kill(program, SIGINT);  // an echo, as `timeout` sends
    });
    EXPECT_THAT(outcome, exits_with(130, "interrupted"));
    EXPECT_THAT(outcome.out, HasSubstr(R"("stopped": true)"));
    EXPECT_EQ(read("out/a.mp4").size(), number(outcome.out, "frames"));
    EXPECT_THAT(test::read_file(at("report.json")), AllOf(HasSubstr(R"("status": "stopped")"), HasSubstr("out/a.mp4")));
}

TEST_F(Live, AStopOfAFileAnswersForItsOpenTrackAndRulesNobodyOut) {
    face_clip("a.mkv", 25);
    ffmpeg("-stream_loop 2000 -i a.mkv -c copy long.mkv");
    const Words words{"verify",          at("long.mkv"), at("face.png"), "--threshold",     "1",
                      "--json",          "--export",     at("out"),      "--export-frames", "--report",
                      at("report.json"), "--html",       at("a.html")};
    const Outcome outcome = test::run_program(words, [&](int program) {
        EXPECT_TRUE(comes_true([&] { return fs::exists(at("out/long.mkv-track1-frame000005-raw.png")); }));
        kill(program, SIGINT);
    });
    EXPECT_THAT(outcome, exits_with(130));
    const std::size_t end_of_tracks = outcome.out.rfind(']');
    EXPECT_THAT(outcome.out.substr(0, end_of_tracks), HasSubstr(R"("decision": "no-match")"));
    EXPECT_THAT(outcome.out.substr(end_of_tracks), AllOf(HasSubstr(R"("inconclusive")"), HasSubstr("was stopped")));
    EXPECT_THAT(test::read_file(at("a.html")), AllOf(HasSubstr("<mark>Stopped</mark>"), HasSubstr("Track 1")));
    EXPECT_TRUE(fs::exists(at("out/long.mkv-tracks.partial.csv")));
    EXPECT_THAT(test::run_program({"replay", at("report.json")}), exits_with(2, "it was interrupted"));
}

TEST_F(Live, AStillThatAStopCutShortIsMadeAgainOnResuming) {
    face_clip("a.mkv", 25);
    ffmpeg("-stream_loop 2000 -i a.mkv -c copy long.mkv");
    Words words{"restore", at("long.mkv"), "-o",      at("out/a.mkv"), "--method",
                "none",    "--aligned",    "--faces", at("stills")};
    const auto interrupt = [&](int program) {
        EXPECT_TRUE(has_begun("out"));
        kill(program, SIGINT);
    };
    EXPECT_THAT(test::run_program(words, interrupt), exits_with(130));
    EXPECT_EQ(shell("ls out"), "a.partial.mkv\n");
    const std::string identity = "stat -c '%i %y' stills/long.mkv-track1-raw.png", before = shell(identity);
    words.insert(words.end(), {"--resume", "--end", "3"});
    EXPECT_THAT(test::run_program(words), exits_with(0));
    EXPECT_NE(shell(identity), before);
}

TEST_F(Live, ASecondSignalEndsARunThatIsStuck) {
    ffmpeg(long_pattern + h264 + "a.mkv");
    ASSERT_EQ(mkfifo(at("pipe").c_str(), 0600), 0);
    const int unread = open(at("pipe").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const Words words{"/bin/sh", "-c", R"(cd "$1"; exec "$0" run copy.json a.mkv -o - >pipe)",
                      test::built_file("bin/unshimmer"), folder.path()};
    std::chrono::steady_clock::time_point first;
    const Outcome outcome = test::run_command(words, [&](int program) {
        pollfd written{unread, POLLIN, 0};
        EXPECT_EQ(poll(&written, 1, 60'000), 1);
        first = std::chrono::steady_clock::now();
        kill(program, SIGINT);
        std::this_thread::sleep_for(1s);
        kill(program, SIGINT);
    });
    close(unread);
    EXPECT_THAT(outcome, exits_with(130));
    EXPECT_LT(std::chrono::steady_clock::now() - first, 9s);  // after one signal it is given 10
}

}  // namespace
}  // namespace unshimmer
