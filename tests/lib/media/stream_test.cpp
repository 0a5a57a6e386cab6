// The parts of reading a stream that need no sender. Every time is made up, so no test waits.

#include <gmock/gmock.h>

#include "lib/files/address.hpp"
#include "lib/media/inputs.hpp"
#include "lib/media/stream/backlog.hpp"
#include "lib/media/stream/pace.hpp"
#include "lib/media/stream/stream_clock.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::media {
namespace {

Clock::time_point at(double seconds) {
    return Clock::time_point(std::chrono::duration_cast<Clock::duration>(Seconds(seconds)));
}

TEST(Address, IsShownWithoutItsSecrets) {
    const std::pair<const char*, const char*> cases[]{
        {"rtsp://ada:secret@cam:554/main", "rtsp://***@cam:554/main"},
        {"rtsp://secret@cam/main", "rtsp://***@cam/main"},
        {"rtsp://ada:s@c/r?e#t@cam/main", "rtsp://***"},
        {"rtsp://ada:se/cret@cam/main", "rtsp://***@cam/main"},
        {"srt://cam:9000?mode=caller&passphrase=se&cret", "srt://cam:9000?mode=caller&passphrase=***&***"},
        {"http://cam/video?channel=1&anything=secret", "http://cam/video?channel=1&anything=***"},
        {"http://cam/video?c2VjcmV0==", "http://cam/video?***"},
        {"rtsp://cam/user=ada&password=secret&channel=1", "rtsp://cam/user=***&password=***&channel=1"},
        {"rtsp://cam/channel=1_password=secret", "rtsp://cam/channel=***"},
        {"--input=http://ada:secret@cam/", "--input=http://***@cam/"},
        {"tcp://127.0.0.1:5000?listen", "tcp://127.0.0.1:5000?listen"},
        {"clips/a@b?c=d.mp4", "clips/a@b?c=d.mp4"}};
    for (const auto& [typed, shown] : cases) {
        EXPECT_EQ(files::without_secrets(typed), shown);
        EXPECT_EQ(files::without_secrets(shown), shown);
    }
}

TEST(Address, NamesItsClipWithNothingSecretAndNoFolder) {
    const auto name_of = [](const char* address) { return list_inputs({address}, false, {}).at(0).name; };
    EXPECT_EQ(name_of("rtsp://ada:secret@10.0.0.2:554/live/main?key=secret"), "10-0-0-2-554-live-main.mp4");
    EXPECT_EQ(name_of("rtsp://cam/user=ada&password=secret"), "cam-user.mp4");
    EXPECT_EQ(name_of("https://host/clips/gate.mkv?signature=secret"), "gate.mkv");
    EXPECT_EQ(name_of("http://host/../.."), "host.mp4");
}

TEST(Address, InAListIsRefused) {
    const test::TemporaryFolder folder;
    const auto list = folder.write("list.csv", "path\nrtsp://ada:secret@127.0.0.1/main\n");
    EXPECT_THAT([&] { list_inputs({list}, false, {}); }, test::fails_with("rtsp://***@127.0.0.1/main"));
}

/// Of 25 frames a second that are sent at this speed, `burst` at a time.
Pace pace_of(double speed, double seconds, int burst = 1) {
    Pace pace(at(0));
    for (int i = 0; i < 25 * seconds; ++i) {
        const int sent_with = (i / burst + 1) * burst;
        pace.add(100 + i / 25.0, at(sent_with / 25.0 / speed));
    }
    return pace;
}

TEST(Pace, TellsACameraFromARecordingThatIsFasterOrSlower) {
    EXPECT_TRUE(pace_of(1, 4).is_real_time());
    EXPECT_TRUE(pace_of(1, 5, 20).is_real_time());
    for (const double speed : {0.2, 0.8, 1.3, 50.0}) {
        EXPECT_FALSE(pace_of(speed, 60).is_real_time()) << speed;
        EXPECT_FALSE(pace_of(speed, 60).seemed_real_time()) << speed;
    }
    EXPECT_TRUE(pace_of(1, 1).seemed_real_time());
    EXPECT_FALSE(pace_of(50, 0.5).seemed_real_time());
}

TEST(Pace, OfAReaderThatHoldsARecordingBackIsNotTakenForACameras) {
    Pace pace(at(0));
    for (int i = 0; i < 250; ++i) {
        pace.add(i / 25.0, at(i / 25.0));
        pace.hold_up();
    }
    EXPECT_FALSE(pace.seemed_real_time());
}

TEST(StreamClock, GoesOnThroughARestartByTheTimeThatPassed) {
    StreamClock clock;
    clock.follow(500, at(0));
    EXPECT_FALSE(clock.jumps(500.04, at(0.04)));
    EXPECT_FALSE(clock.jumps(530, at(30)));
    EXPECT_TRUE(clock.jumps(1, at(0.04)));
    EXPECT_TRUE(clock.jumps(9000, at(0.04)));
    clock.restart();
    clock.follow(1, at(7));
    EXPECT_DOUBLE_EQ(1 + clock.shift_s(), 507);
}

arrival::Packet packet(double time_s, bool is_video, bool is_key, int bytes = 1) {
    PacketPtr data = new_packet();
    av_new_packet(data.get(), bytes);
    data->flags = is_key ? AV_PKT_FLAG_KEY : 0;
    return {std::move(data), is_video, at(time_s)};
}

struct Contents {
    std::int64_t frames = 0, sounds = 0, skipped = 0;
    bool starts_at_key = false;
};

Contents emptied(Backlog& backlog) {
    Contents found;
    while (const auto next = backlog.take({})) {
        if (const auto* skipped = std::get_if<arrival::Skipped>(&*next)) found.skipped += skipped->frames;
        const auto* each = std::get_if<arrival::Packet>(&*next);
        if (!each) continue;
        if (each->is_video && found.frames == 0) found.starts_at_key = each->data->flags & AV_PKT_FLAG_KEY;
        ++(each->is_video ? found.frames : found.sounds);
    }
    return found;
}

TEST(Backlog, OfAStuckReaderHoldsTheLastSecondsOfVideoAndAllOfTheSound) {
    Backlog backlog;
    for (int i = 0; i < 1500; ++i) {
        backlog.add_without_waiting(packet(i / 25.0, true, i % 25 == 0));
        backlog.add_without_waiting(packet(i / 25.0, false, true));
    }
    const Contents found = emptied(backlog);
    EXPECT_LE(found.frames, 75);
    EXPECT_EQ(found.frames + found.skipped, 1500);
    EXPECT_TRUE(found.starts_at_key);
    EXPECT_EQ(found.sounds, 1500);
}

TEST(Backlog, IsBoundedWithoutKeyFrames) {
    Backlog backlog;
    for (int i = 0; i < 100; ++i) backlog.add_without_waiting(packet(i, true, false, 16 << 20));
    const Contents found = emptied(backlog);
    EXPECT_LE(found.frames, 17);
    EXPECT_EQ(found.frames + found.skipped, 100);
}

}  // namespace
}  // namespace unshimmer::media
