#include <gmock/gmock.h>

#include <cmath>

#include "kit/embedding_value.hpp"
#include "lib/files/csv.hpp"
#include "lib/imaging/warp.hpp"
#include "plugins/harness.hpp"
#include "tests/lib/imaging/portrait.hpp"
#include "tests/lib/recognise/people.hpp"
#include "tests/support/files.hpp"
#include "tests/support/throws.hpp"

namespace unshimmer::recognise {
namespace {

using plugins::Harness;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

Harness node(const std::string& name, std::initializer_list<Field> params = {}) {
    return {test::plugin_file("recognise"), name, params};
}

std::string decision_of(const Value& record) { return record.get<std::string>("decision"); }

/// Invented people, in frames of 400 x 400 px.
class Sinks : public testing::Test {
protected:
    Face face(int person, float x = 150, float side = 100, const std::string& fingerprint = "f") {
        return Value::record({{"embedding", embedding_value(people.picture(person).signature, {"test", fingerprint})},
                              {"box", cv::Rect2f(x, 150, side, side)},
                              {"track", tracks++}});
    }

    void show(Harness& sink, const std::string& subject, const std::vector<Face>& faces,
              Ending ending = Ending::complete, int day = 0) {
        const Value frame = Value::record({{"image", cv::Mat(400, 400, CV_8UC1)}});
        const Value clip =
            Value::record({{"name", std::string(day % 2, '_') + subject + ".png"}, {"subject", subject}});
        sink.run_clip({Value::record({{"faces", faces}, {"frame", frame}})}, clip, ending);
    }

    /// Enrols people 0 to `count` - 1.
    void enrol(int count) {
        Harness sink = node("enrol", {{"path", gallery}});
        for (int person = 0; person < count; ++person) show(sink, std::to_string(person), {face(person)});
        sink.finish();
    }

    Value verify(const std::vector<Face>& faces) {
        Harness sink = node("verify", {{"gallery", gallery}, {"threshold", 0.8}});
        show(sink, "probe", faces);
        return sink.finish();
    }

    /// Calibrates on two pictures of each of 150 people who are never enrolled.
    std::string calibrate() {
        const std::string path = folder / "calibration.json";
        Harness sink = node("calibrate", {{"path", path}});
        for (int i = 0; i < 300; ++i) show(sink, std::to_string(i / 2), {face(1000 + i / 2)}, Ending::complete, i);
        EXPECT_EQ(sink.finish().get<int>("subjects"), 300);
        return path;
    }

    test::People people{1};
    test::TemporaryFolder folder;
    std::string gallery = folder / "people.gallery";
    int tracks = 0;
};

TEST(Embed, DescribesTheRestoredAndTheRawCrop) {
    const cv::Mat crop = test::portrait_crop(128);
    const Face restored = Value::record({{"crop", crop}, {"raw", imaging::blurred(crop, 3)}});
    const Face small = Value::record({{"status", "too-small"}});
    const Value faces = node("embed").process({{"faces", Value::list({restored, small})}})["faces"];

    EXPECT_EQ(recogniser_in(faces.at(0)["embedding"]).name, "range-1");
    EXPECT_GT(signature_in(faces.at(0)["raw_embedding"]).blur, 2 * signature_in(faces.at(0)["embedding"]).blur);
    EXPECT_FALSE(faces.at(1).has("embedding"));
}

TEST_F(Sinks, VerifyMatchesIfAnyTrackIsThePerson) {
    enrol(1);
    const Value answer = verify({face(7), face(0)});
    EXPECT_EQ(decision_of(answer), "match");
    EXPECT_EQ(decision_of(answer["tracks"].at(0)), "no-match");
    EXPECT_EQ(answer.get<double>("score"), answer["tracks"].at(1).get<double>("score"));
    EXPECT_EQ(decision_of(verify({face(7), face(8)})), "no-match");
}

TEST_F(Sinks, VerifyGivesTheRawScoreBesideTheRestoredOne) {
    enrol(1);
    const Value answer = verify({face(0).with({{"raw_embedding", face(7)["embedding"]}, {"generated", true}})});
    EXPECT_GT(answer.get<double>("score"), 0.8);
    EXPECT_LT(answer.get<double>("raw_score"), 0.6);
    EXPECT_TRUE(answer.get<bool>("generated"));
}

TEST_F(Sinks, VerifyRulesNobodyOutWhoWasNotSeenWell) {
    enrol(1);
    const Value nobody = verify({});
    EXPECT_EQ(decision_of(nobody), "inconclusive");
    EXPECT_TRUE(std::isnan(nobody.get<double>("score")));

    const Value doubt = verify({face(7), Value::record({{"status", "too-small"}, {"reason", "5 px"}})});
    EXPECT_EQ(decision_of(doubt), "inconclusive");
    EXPECT_THAT(doubt.get<std::string>("reason"), HasSubstr("5 px"));

    Harness sink = node("verify", {{"gallery", gallery}, {"threshold", 0.8}});
    show(sink, "stranger", {face(7)});
    show(sink, "broken", {face(0)}, Ending::failed);
    EXPECT_THAT(sink.finish().get<std::string>("reason"), HasSubstr("broken.png: it could not be read"));
}

TEST_F(Sinks, EnrolTakesOnlyAClearSubject) {
    Harness sink = node("enrol", {{"path", gallery}});
    show(sink, "couple", {face(0, 50), face(1, 200)});
    show(sink, "passer-by", {face(2, 10, 40), face(3)});
    show(sink, "off-centre", {face(4, 0), face(5, 180, 40)});
    show(sink, "wall", {});
    EXPECT_EQ(sink.finish()["missed"].size(), 3);
    EXPECT_THAT(sink.warnings(), Contains(HasSubstr("couple.png: it shows 2 faces, and none is clearly its subject")));
    EXPECT_THAT(sink.warnings(), Contains(HasSubstr("passer-by.png: it shows 2 faces, and the largest")));
    EXPECT_EQ(decision_of(verify({face(3)})), "match");
    EXPECT_EQ(decision_of(verify({face(2)})), "no-match");
}

TEST_F(Sinks, EnrolAppendsAndNeverReplacesUnasked) {
    enrol(2);
    EXPECT_THAT(test::error_of([&] { node("enrol", {{"path", gallery}}); }), HasSubstr("--overwrite"));
    Harness sink = node("enrol", {{"path", gallery}, {"append", true}});
    show(sink, "1", {face(9)});
    show(sink, "2", {face(2)});
    EXPECT_EQ(sink.finish().get<int>("entries"), 3);
    EXPECT_EQ(decision_of(verify({face(1)})), "no-match");
}

TEST_F(Sinks, AnotherRecogniserIsRefused) {
    enrol(1);
    EXPECT_THAT(test::error_of([&] { node("embed", {{"gallery", gallery}}); }), HasSubstr("the recogniser test"));
    EXPECT_THAT(test::error_of([&] { verify({face(0, 150, 100, "other")}); }), HasSubstr("--recogniser"));
}

TEST_F(Sinks, IdentifyAnswersForEachTrackWhoeverElseIsSeen) {
    enrol(10);
    Harness sink = node("identify", {{"gallery", gallery}, {"calibration", calibrate()}, {"top", 3}});
    const Face known = face(4);
    show(sink, "alone", {known});
    show(sink, "together", {known, face(77)});
    const Value found = sink.finish()["tracks"];

    EXPECT_EQ(decision_of(found.at(0)), "match");
    EXPECT_EQ(found.at(0)["candidates"].size(), 3);
    EXPECT_EQ(found.at(0)["candidates"].at(0).get<std::string>("name"), "4");
    EXPECT_EQ(found.at(1).get<double>("threshold"), found.at(0).get<double>("threshold"));
    EXPECT_EQ(decision_of(found.at(2)), "not-in-gallery");
    EXPECT_GT(found.at(0)["candidates"].at(0).get<double>("likelihood_ratio"), 100);
}

TEST_F(Sinks, CombineGivesOneFaceForEachTrack) {
    const Face first = face(1), turned = face(1).with({{"pose", 2}, {"frames_used", std::vector{7, 8}}});
    const Value faces = node("combine").process({{"faces", Value::list({first, turned, face(2)})}})["faces"];
    ASSERT_EQ(faces.size(), 2);
    EXPECT_THAT(faces.at(0)["other_poses"].at(0).as<std::vector<int>>(), ElementsAre(7, 8));
    EXPECT_NE(signature_in(faces.at(0)["embedding"]), signature_in(first["embedding"]));
    EXPECT_FALSE(faces.at(1).has("other_poses"));
}

TEST_F(Sinks, EvaluateTakesTheCentralFaceAndCountsNoFaceAsAMiss) {
    enrol(3);
    const std::string scores = folder / "scores.csv";
    Harness sink = node("evaluate-gallery", {{"gallery", gallery}, {"threshold", 0.8}, {"path", scores}});
    show(sink, "0", {face(1, 0, 120), face(0)});
    show(sink, "1", {});
    const Value rates = sink.finish();

    EXPECT_EQ(rates.get<int>("probes"), 2);
    EXPECT_EQ(rates.get<double>("top1"), 0.5);
    EXPECT_EQ(rates.get<double>("accepted_genuine"), 0.5);
    EXPECT_EQ(rates.get<double>("accepted_impostor"), 0);
    EXPECT_LT(rates["intervals"]["top1"].at(0).as<double>(), 0.5);
    const auto rows = files::read_csv(scores);
    ASSERT_EQ(rows.size(), 7);
    EXPECT_GT(std::stod(rows[1].fields[4]), 0.8);
    EXPECT_THAT(rows[5].fields, ElementsAre("1.png", "1", "1", "1", "", ""));
}

TEST_F(Sinks, EvaluatePairsReadsOnlyWhatThePairsName) {
    const std::string pairs = folder.write("pairs.txt", "a 1 2\na 1 b 1\nb 1 c 1\n");
    const std::string scores = folder / "scores.npy";
    Harness sink = node("evaluate-pairs", {{"pairs", pairs}, {"path", scores}});
    std::vector<Value> clips;
    for (const char* name : {"a_0001.png", "a_0002.png", "a_0003.png", "b_0001.png", "c_0001.png"}) {
        clips.push_back(Value::record({{"name", name}}));
    }
    EXPECT_THAT(test::error_of([&] { sink.plan({clips[0]}); }), HasSubstr("line 1: needs one input called a_0002"));
    EXPECT_THAT(sink.plan(clips), ElementsAre(false, false, true, false, false));

    show(sink, "a_0001", {face(0)});
    show(sink, "a_0002", {face(0)});
    show(sink, "b_0001", {face(1)});
    show(sink, "c_0001", {});
    EXPECT_DOUBLE_EQ(sink.finish().get<double>("accuracy"), 2.0 / 3);
    EXPECT_THAT(test::read_file(scores), HasSubstr("(3,"));
}

TEST_F(Sinks, AStopKeepsTheTracksAndRulesNobodyOut) {
    enrol(1);
    Harness verifying = node("verify", {{"gallery", gallery}, {"threshold", 0.8}});
    show(verifying, "probe", {face(7)}, Ending::stopped);
    const Value answer = verifying.finish();
    EXPECT_EQ(decision_of(answer["tracks"].at(0)), "no-match");
    EXPECT_EQ(decision_of(answer), "inconclusive");

    Harness identifying = node("identify", {{"gallery", gallery}, {"threshold", 0.8}});
    show(identifying, "probe", {face(0)}, Ending::stopped);
    EXPECT_EQ(decision_of(identifying.finish()["tracks"].at(0)), "match");
}

TEST_F(Sinks, ALiveSourcesTracksAreAnnouncedAndLostFramesRuleNobodyOut) {
    enrol(1);
    Harness sink = node("verify", {{"gallery", gallery}, {"threshold", 0.8}, {"list_tracks", false}});
    const Value frame = Value::record({{"image", cv::Mat(400, 400, CV_8UC1)}, {"live", true}, {"follows_loss", true}});
    sink.run_clip({Value::record({{"faces", std::vector{face(7)}}, {"frame", frame}})});
    EXPECT_EQ(sink.note("event").get<std::string>("event"), "track");
    EXPECT_EQ(decision_of(sink.note("event")), "no-match");

    const Value answer = sink.finish();
    EXPECT_EQ(answer.get<int>("tracks"), 1);
    EXPECT_EQ(answer.get<std::string>("rate_per"), "track");
    EXPECT_THAT(answer.get<std::string>("reason"), HasSubstr("frames were dropped"));
}

TEST(Look, RepeatsOnlyALiveTracksFacesUnlessEventsAreWanted) {
    const auto faces_on_eighth_tick = [](bool live, bool events) {
        const Face face = Value::record({{"crop", test::portrait_crop(128)},
                                         {"track", 1},
                                         {"last", false},
                                         {"live", live ? Value(true) : Value()}});
        const std::vector ticks(8, Value::record({{"faces", Value::list({face})}}));
        return node("look", {{"events", events}}).run_clip(ticks).back()["faces"].size();
    };
    EXPECT_EQ(faces_on_eighth_tick(false, false), 1);
    EXPECT_EQ(faces_on_eighth_tick(true, false), 9);
    EXPECT_EQ(faces_on_eighth_tick(false, true), 9);
}

}  // namespace
}  // namespace unshimmer::recognise
