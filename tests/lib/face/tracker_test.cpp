#include "lib/face/tracker.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <opencv2/core.hpp>
#include <set>

#include "tests/lib/imaging/portrait.hpp"

namespace unshimmer::face {
namespace {

using namespace imaging;

constexpr int side = 64;

/// Someone whose crop has its corner at `place`. People differ in `tone`.
struct Person {
    cv::Point place;
    double tone = 1;
    float score = 0.95F;  ///< 0 if the detector misses them
    cv::Point2f error;    ///< the detector's
};

struct Scene {
    std::vector<Person> people;
    double background = 0.4;
};

using Frames = std::vector<std::vector<TrackedFace>>;

Detection detection_of(const Person& person) {
    const Detection in_crop{{16, 14, 32, 44}, template_points(Template::ffhq, side), person.score};
    return mapped(shifting(cv::Point2f(person.place) + person.error), in_crop);
}

/// Films a scene and tracks it, with no more lookahead than the tracker asks for.
Frames tracked(int length, const std::function<Scene(int)>& scene_at) {
    static const cv::Mat head = test::portrait_crop(side);
    Tracker tracker;
    Frames frames;
    for (int frame = 0; frame < length; ++frame) {
        const Scene scene = scene_at(frame);
        cv::Mat image(200, 400, CV_32FC3, cv::Scalar::all(scene.background));
        std::vector<Detection> faces;
        for (const Person& person : scene.people) {
            image(cv::Rect(person.place, head.size())) = head * person.tone;
            if (person.score > 0) faces.push_back(detection_of(person));
        }
        tracker.add(image, faces);
        if (frame >= Tracker::lookahead({}) && frame + 1 < length) frames.push_back(tracker.take(std::ssize(frames)));
    }
    tracker.end_clip();
    while (std::ssize(frames) < length) frames.push_back(tracker.take(std::ssize(frames)));
    return frames;
}

/// The first and last frame of each track. It also checks that a track has no holes and that only its end is `last`.
using Spans = std::vector<std::pair<int, int>>;
Spans spans_of(const Frames& frames) {
    Spans spans;
    std::set<int> ended;
    for (int frame = 0; frame < std::ssize(frames); ++frame) {
        for (const TrackedFace& face : frames[frame]) {
            if (face.track > std::ssize(spans)) spans.emplace_back(frame, frame - 1);
            EXPECT_EQ(++spans.at(face.track - 1).second, frame);
            EXPECT_FALSE(ended.contains(face.track));
            if (face.last) ended.insert(face.track);
        }
    }
    EXPECT_EQ(ended.size(), spans.size());
    return spans;
}

bool within(int frame, int first, int last) { return frame >= first && frame <= last; }

TEST(Tracker, KeepsAnIdThroughAShortGapAndNotThroughALongOne) {
    const auto missed_for = [](int gap) {
        return tracked(40, [=](int n) { return Scene{{{{20 + 3 * n, 50}, 1, within(n, 15, 14 + gap) ? 0 : 0.95F}}}; });
    };
    const Frames bridged = missed_for(5);
    EXPECT_EQ(spans_of(bridged), Spans({{0, 39}}));
    EXPECT_NEAR(bridged[17][0].face.box.x, 20 + 3 * 17 + 16, 0.01);
    EXPECT_EQ(spans_of(missed_for(6)), Spans({{0, 14}, {21, 39}}));
}

TEST(Tracker, EndsATrackWhereAFaceChangesForGoodByLessThanAnyOneFrameMay) {
    const auto flickering = [](double later) {
        return spans_of(tracked(30, [=](int n) { return Scene{{{{50, 50}, (n < 15 ? 1 : later) + 0.04 * (n % 2)}}}; }));
    };
    EXPECT_EQ(flickering(1), Spans({{0, 29}}));
    EXPECT_EQ(flickering(0.87), Spans({{0, 14}, {15, 29}}));
}

TEST(Tracker, DropsWhatIsBriefOrNeverSureAndKeepsWhatWeakens) {
    const auto scored = [](const std::function<float(int)>& score) {
        return spans_of(tracked(30, [&](int n) { return Scene{{{{50, 50}, 1, score(n)}}}; }));
    };
    EXPECT_EQ(scored([](int n) { return within(n, 10, 12) ? 0.99F : 0; }), Spans());
    EXPECT_EQ(scored([](int n) { return n % 3 ? 0.7F : 0.99F; }), Spans());
    EXPECT_EQ(scored([](int n) { return n < 4 ? 0.99F : 0.6F; }), Spans({{0, 29}}));
}

TEST(Tracker, APictureOrAVeryShortClipIsOneWholeTrack) {
    for (const int length : {1, 2, 3}) {
        const Frames frames = tracked(length, [](int) { return Scene{{{{50, 50}}}}; });
        EXPECT_EQ(spans_of(frames), Spans({{0, length - 1}}));
        EXPECT_EQ(frames[0][0].fade, 1);
    }
}

TEST(Tracker, SmoothsJitterWithoutLag) {
    cv::RNG random(1);
    const Frames frames = tracked(60, [&](int n) {
        return Scene{{{{5 * n, 50}, 1, 0.95F, {float(random.gaussian(0.4)), float(random.gaussian(0.4))}}}};
    });
    ASSERT_EQ(spans_of(frames), Spans({{0, 59}}));
    std::vector<float> errors;
    errors.reserve(frames.size());
    for (int n = 0; n < 60; ++n)
        errors.push_back(frames[n][0].face.landmarks[0].x - detection_of({{5 * n, 50}}).landmarks[0].x);
    cv::Scalar lag, jitter;
    cv::meanStdDev(errors, lag, jitter);
    EXPECT_LT(std::abs(lag[0]), 0.15);
    EXPECT_LT(jitter[0], 0.22);
}

TEST(Tracker, FollowsASuddenMovement) {
    const Frames frames = tracked(30, [](int n) { return Scene{{{{n < 15 ? 50 : 70, 50}}}}; });
    ASSERT_EQ(spans_of(frames), Spans({{0, 29}}));
    for (int n = 0; n < 30; ++n) EXPECT_NEAR(frames[n][0].face.box.x, n < 15 ? 66 : 86, 2) << n;
}

TEST(Tracker, AFrozenFaceIsTheSameInEveryFrame) {
    const Person person{{50, 50}, 1, 0.93F, {0.3F, 0.7F}};
    for (const auto& faces : tracked(20, [&](int) { return Scene{{person}}; })) {
        EXPECT_EQ(coordinates_of(faces.at(0).face), coordinates_of(detection_of(person)));
        EXPECT_EQ(faces[0].fade, 1);
    }
}

TEST(Tracker, FadesInAndOutWithinAShot) {
    const Frames frames = tracked(40, [](int n) { return Scene{{{{50, 50}, 1, within(n, 10, 18) ? 0.95F : 0}}}; });
    std::vector<float> fades;
    for (int n = 10; n <= 18; ++n) fades.push_back(frames[n].at(0).fade);
    EXPECT_EQ(fades, std::vector<float>({0.25, 0.5, 0.75, 1, 1, 1, 0.75, 0.5, 0.25}));
}

TEST(Tracker, EndsAtACutWithoutFading) {
    const Frames frames = tracked(30, [](int n) { return Scene{{{{50, 50}}}, n < 15 ? 0.4 : 0.5}; });
    EXPECT_EQ(spans_of(frames), Spans({{0, 14}, {15, 29}}));
    EXPECT_EQ(frames[14][0].fade, 1);
    EXPECT_EQ(frames[15][0].fade, 1);
}

TEST(Tracker, EndsWhenSomeoneElseTakesAFacesPlace) {
    EXPECT_EQ(spans_of(tracked(30, [](int n) { return Scene{{{{50, 50}, n < 15 ? 1 : 0.8}}}; })),
              Spans({{0, 14}, {16, 29}}));
}

TEST(Tracker, OneStrangeFrameDoesNotEndATrack) {
    EXPECT_EQ(spans_of(tracked(30, [](int n) { return Scene{{{{50, 50}, n == 15 ? 0.8 : 1}}}; })), Spans({{0, 29}}));
}

TEST(Tracker, PeopleWhoCrossAreNeverSwappedEvenIfTheyLookAlike) {
    for (const double tone : {1.0, 0.8}) {
        for (const int speed : {2, 5, 11}) {
            // Their scores tell them apart. The one behind is missed while their boxes overlap by half.
            const Frames frames = tracked(160 / speed, [&](int n) {
                const int a = 80 + speed * n, b = 240 - speed * n;
                return Scene{{{{a, 50}, tone, std::abs(a - b) < 16 ? 0 : 0.9F}, {{b, 54}, 1, 1}}};
            });
            EXPECT_GE(spans_of(frames).size(), 2);
            std::map<int, float> scores;
            for (const auto& faces : frames) {
                for (const TrackedFace& face : faces) {
                    EXPECT_EQ(scores.emplace(face.track, face.face.score).first->second, face.face.score)
                        << tone << ' ' << speed;
                }
            }
        }
    }
}

TEST(Tracker, NeighboursKeepTheirOwnTracks) {
    const Frames frames = tracked(20, [](int n) { return Scene{{{{50 + n, 50}}, {{95 + n, 50}}}}; });
    EXPECT_EQ(spans_of(frames), Spans({{0, 19}, {0, 19}}));
}

}  // namespace
}  // namespace unshimmer::face
