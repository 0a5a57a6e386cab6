#include <gmock/gmock.h>

#include "nodes/recognise/evaluation.hpp"
#include "nodes/recognise/index.hpp"
#include "nodes/recognise/pairs.hpp"
#include "tests/nodes/recognise/people.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::recognise {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr float sharp = 0.01F;
constexpr float soft = 0.08F;
constexpr float smeared = 0.2F;

Calibration calibrated() {
    test::People people(1);
    std::vector<Entry> faces;
    for (const float blur : {sharp, soft, smeared}) std::ranges::move(people.pictures(200, blur), back_inserter(faces));
    return calibrate(faces, 1);
}

Evaluation evaluated(const std::vector<Entry>& probes, const std::vector<Entry>& gallery, const Judge& judge) {
    return evaluate(score_table({{}, probes}, {{}, gallery}, Faces::restored), judge, 0.1);
}

TEST(Rates, IntervalsAreWilsons) {
    EXPECT_NEAR(rate_of(81, 263).low, 0.2553, 1e-4);
    EXPECT_NEAR(rate_of(81, 263).high, 0.3662, 1e-4);
    EXPECT_EQ(rate_of(0, 20).low, 0);
    EXPECT_NEAR(rate_of(0, 20).high, 0.1611, 1e-4);
}

TEST(Rates, TrialsThatFailTogetherWidenTheInterval) {
    const std::vector<int> trials{100, 100, 100, 100};
    EXPECT_NEAR(rate_of_groups(std::vector{25, 25, 25, 25}, trials).high, rate_of(100, 400).high, 1e-9);
    EXPECT_GT(rate_of_groups(std::vector{100, 0, 0, 0}, trials).high, 0.6);
}

TEST(Rates, TiedScoresNeverExceedTheRate) {
    const std::vector<float> scores{1, 2, 3, 3, 4};
    EXPECT_EQ(count_reaching(scores, threshold_for(scores, 0.6)), 3);
    EXPECT_EQ(count_reaching(scores, threshold_for(scores, 0.4)), 1);
    EXPECT_EQ(count_reaching(scores, threshold_for(scores, 0.1)), 0);
}

TEST(Calibration, GivesTheRateAskedForOnNewPeopleAtEveryBlur) {
    const Judge judge{0.02, calibrated()};
    test::People people(2);
    for (const auto& [probe, reference] : {std::pair{sharp, sharp}, {soft, sharp}, {sharp, soft}, {smeared, smeared}}) {
        const Evaluation result =
            evaluated(people.pictures(150, probe, 1000), people.pictures(150, reference, 1000), judge);
        EXPECT_NEAR(result.accepted_impostor.value, 0.02, 0.008) << probe << " against " << reference;
    }
}

TEST(Calibration, LookAlikeGroupsHoldTheRateAmongPeopleOfOneKind) {
    test::People people(3);
    std::vector<Entry> mixed;
    std::vector<Entry> probes;
    std::vector<Entry> gallery;
    mixed.reserve(300);
    for (int i = 0; i < 300; ++i) mixed.push_back(people.picture(i, sharp, 1 + i % 4));
    for (int i = 1000; i < 1100; ++i) {
        probes.push_back(people.picture(i, sharp, 1));
        gallery.push_back(people.picture(i, sharp, 1));
    }
    const auto accepted = [&](int groups) {
        return evaluated(probes, gallery, {0.01, calibrate(mixed, groups)}).accepted_impostor.value;
    };
    EXPECT_GT(accepted(1), 1.8 * accepted(4));
    EXPECT_LT(accepted(4), 0.02);
}

TEST(Calibration, RefusesTooFewFaces) {
    EXPECT_THAT([] { calibrate(test::People(1).pictures(3), 1); },
                ThrowsMessage<std::runtime_error>(HasSubstr("too few")));
}

TEST(Calibration, SurvivesItsFile) {
    Calibration before = calibrated();
    before.recogniser = {"a \"net\"", "abc"};
    const test::TemporaryFolder folder;
    const Calibration after = read_calibration(folder.write("c.json", "\xEF\xBB\xBF" + to_json(before)));
    EXPECT_EQ(after.recogniser.name, before.recogniser.name);
    EXPECT_EQ(after.blur_limits, before.blur_limits);
    EXPECT_NEAR(*after.cell(soft, sharp)->threshold(0.003), *before.cell(soft, sharp)->threshold(0.003), 1e-5);

    std::ranges::reverse(before.cells[0].thresholds);
    for (const std::string& bad : {to_json(before), std::string("{}"), std::string("[1,")}) {
        EXPECT_THAT([&] { read_calibration(folder.write("bad.json", bad)); },
                    ThrowsMessage<std::runtime_error>(HasSubstr("bad.json: is not a usable calibration")));
    }
}

TEST(Judge, AsksMoreOfAScoreThatWasOneOfMany) {
    const Judge judge{0.1, calibrated()};
    const float alone = *judge.threshold_of({0, sharp, sharp});
    EXPECT_EQ(judge.verdict({alone, sharp, sharp, 1}).decision, Decision::match);
    EXPECT_EQ(judge.verdict({alone, sharp, sharp, 50}).decision, Decision::no_match);
}

TEST(Judge, SaysWhyItCannotDecide) {
    const auto why = [](const Judge& judge, const Comparison& comparison) {
        const Verdict verdict = judge.verdict(comparison);
        return verdict.decision == Decision::inconclusive ? verdict.reason : "decided";
    };
    const Judge judge{0.01, calibrated()};
    EXPECT_THAT(why({}, {1, sharp, sharp}), HasSubstr("no calibration"));
    EXPECT_THAT(why(judge, {1, sharp, sharp, 100000}), HasSubstr("measured down to"));
    EXPECT_THAT(why(judge, {1, 0.4F, sharp}), HasSubstr("no faces as blurred"));
    EXPECT_THAT(why(judge, {0, smeared, sharp}), HasSubstr("of genuine pairs match"));
    EXPECT_EQ(why(judge, {0, soft, sharp}), "decided");
}

TEST(Judge, AGivenThresholdOverridesTheCalibration) {
    const Judge judge{0.01, calibrated(), 0.25F};
    EXPECT_EQ(judge.verdict({0.25F, 0.4F, sharp, 100000}).decision, Decision::match);
    EXPECT_EQ(judge.verdict({0.24F, smeared, sharp}).decision, Decision::no_match);
}

TEST(Evaluation, CountsRanksMissesAndStrangers) {
    const auto scores = [](float a, float b, float c) {
        return [=] { return std::vector<Comparison>{{a}, {b}, {c}}; };
    };
    const ScoreTable table{{"a", "b", "c"},
                           {{"a", "first", true, scores(0.9F, 0.1F, 0.2F)},
                            {"b", "tied", true, scores(0.3F, 0.3F, 0.1F)},
                            {"c", "first but weak", true, scores(0.1F, 0.1F, 0.4F)},
                            {"c", "faceless", true},
                            {"d", "stranger", false, scores(0.6F, 0.1F, 0.1F)}}};
    const Evaluation result = evaluate(table, {0.12, {}, 0.5F}, 0.1);
    EXPECT_EQ(result.mated, 4);
    EXPECT_EQ(result.top[0].value, 0.5);
    EXPECT_EQ(result.top[1].value, 0.75);
    EXPECT_EQ(result.tar_at_far.value, 0.5);
    EXPECT_EQ(result.fnir_at_fpir.value, 0.75);
    EXPECT_EQ(result.accepted_genuine.value, 0.25);
    EXPECT_DOUBLE_EQ(result.accepted_impostor.value, 1.0 / 9);
}

TEST(Evaluation, AReferenceWithNoFaceIsAMiss) {
    test::People people(4);
    const Gallery gallery{{}, people.pictures(3), {{"3", "3.png", "no face"}}};
    const ScoreTable table = score_table({{}, people.pictures(4)}, gallery, Faces::restored);
    EXPECT_EQ(evaluate(table, {}, 0.1).top[3].value, 0.75);
}

TEST(Pairs, ReadsAFileHoweverItWasSaved) {
    const test::TemporaryFolder folder;
    const std::vector<Pair> expected{{"A_B_0001", "A_B_0012", true, 2}, {"A_B_0001", "C_0002", false, 3}};
    for (const char* text : {"1\t1\nA_B\t1\t12\nA_B\t1\tC\t2\n",
                             "\xEF\xBB\xBF# mine\r\nA_B 1 12 # x\r\nA_B 01 C 2\r\n\r\n", "\rA_B 1 12\rA_B 1 C 2"}) {
        EXPECT_EQ(read_pairs(folder.write("pairs.txt", text)), expected) << text;
    }
    EXPECT_THAT([&] { read_pairs(folder.write("pairs.txt", "A 1 2\nA one 2\n")); },
                ThrowsMessage<std::runtime_error>(HasSubstr("pairs.txt: line 2")));
}

TEST(Pairs, APairWithNoScoreIsWrongAtEveryThreshold) {
    const std::vector<Pair> pairs{{"", "", true, 1, 0.8F},  {"", "", true, 2, 0.6F},  {"", "", false, 3, 0.4F},
                                  {"", "", false, 4, 0.2F}, {"", "", false, 5, 0.9F}, {"", "", false, 6}};
    EXPECT_DOUBLE_EQ(best_accuracy(pairs).accuracy.value, 4.0 / 6);
    EXPECT_FLOAT_EQ(best_accuracy(pairs).threshold, 0.5F);
}

}  // namespace
}  // namespace unshimmer::recognise
