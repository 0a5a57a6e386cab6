#include <gmock/gmock.h>

#include "lib/recognise/calibration/calibrate.hpp"
#include "lib/recognise/calibration/calibration_file.hpp"
#include "lib/recognise/evaluate/evaluation.hpp"
#include "lib/recognise/evaluate/pairs.hpp"
#include "lib/recognise/sequential_search.hpp"
#include "tests/lib/recognise/people.hpp"
#include "tests/support/files.hpp"

namespace unshimmer::recognise {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr float sharp = 0.01F;
constexpr float soft = 0.08F;

/// Of 300 people, a sharp and a soft picture on each of two days.
const std::shared_ptr<const CohortCalibration>& calibrated() {
    static const auto made = [] {
        test::People people(1);
        std::vector<Entry> faces;
        for (int day = 0; day < 2; ++day) {
            for (int person = 0; person < 300; ++person) {
                faces.push_back(people.picture(person, sharp));
                faces.push_back(people.picture(person, soft));
                faces.back().file = faces.end()[-2].file;
            }
        }
        return std::make_shared<const CohortCalibration>(calibrate(faces, 1));
    }();
    return made;
}

Evaluation evaluated(const std::vector<Entry>& probes, const Gallery& gallery, const Decider& decider) {
    return evaluate(score_table({{}, probes}, Searcher(gallery, decider), Faces::restored), decider, 0.1);
}

Comparison comparison_at(float score, float blur = sharp, std::size_t one_of = 1) {
    test::People people(9);
    return {score, calibrated()->standing_of(people.picture(900, blur).signature),
            calibrated()->standing_of(people.picture(901).signature), one_of};
}

Verdict verdict_of(const Decider& decider, const Comparison& comparison) {
    return decider.verdict(comparison, decider.miss_chance(comparison));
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

TEST(Rates, AnIntervalAtAnEstimatedThresholdCoversTheTruth) {
    std::mt19937 random(1);
    const auto drawn = [&](float mean) {
        std::vector<float> scores(102);
        for (float& value : scores) value = std::normal_distribution<float>(mean)(random);
        return scores;
    };
    const double truth = Tail{1.8, 1}.rate_beyond(Tail{}.value_at(0.1));
    int covered = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        const std::vector<float> genuine = drawn(1.8F);
        const Rate found = rate_at(genuine, genuine.size(), drawn(0), 0.1, 102);
        covered += static_cast<int>(found.low <= truth && truth <= found.high);
    }
    EXPECT_NEAR(covered / 2000.0, 0.96, 0.02);
}

TEST(Tail, ReachesRatesBeyondItsSample) {
    std::mt19937 random(2);
    std::vector<float> values(200'000);
    for (float& value : values) value = std::normal_distribution<float>(3, 2)(random);
    EXPECT_NEAR(Tail::upper(values, 1e-3).value_at(1e-8), 3 + 2 * 5.612, 0.5);
    EXPECT_NEAR(Tail::lower(values, 0.01).rate_beyond(3 - 2 * 2.326), 0.01, 0.001);
}

TEST(Calibration, HoldsBothRatesOnNewPeopleAtEveryBlur) {
    const Decider decider{0.02, calibrated(), {}, 0.03};
    test::People people(2);
    for (const auto& [probe, reference] : {std::pair{sharp, sharp}, {soft, sharp}, {sharp, soft}, {soft, soft}}) {
        SCOPED_TRACE(testing::Message() << probe << " against " << reference);
        const Evaluation result =
            evaluated(people.pictures(200, probe, 1000), {{}, people.pictures(200, reference, 1000)}, decider);
        EXPECT_LT(result.accepted_impostor.value, 0.028);
        EXPECT_LT(result.excluded_genuine.value, 0.06);
        EXPECT_GT(result.accepted_genuine.value, 0.9);
        EXPECT_GT(result.excluded_impostor.value, probe == sharp && reference == sharp ? 0.9 : 0.5);
    }
}

TEST(Calibration, HoldsTheRateAmongPeopleOfOneKind) {
    test::People people(3);
    std::vector<Entry> mixed, probes, gallery;
    mixed.reserve(1200);
    for (int i = 0; i < 1200; ++i) mixed.push_back(people.picture(i, sharp, i % 4));
    for (int i = 2000; i < 2150; ++i) {
        probes.push_back(people.picture(i, sharp, 1));
        gallery.push_back(people.picture(i, sharp, 1));
    }
    const Evaluation result =
        evaluated(probes, {{}, gallery}, {0.01, std::make_shared<CohortCalibration>(calibrate(mixed, 16))});
    EXPECT_LT(result.accepted_impostor.value, 0.015);
    EXPECT_GT(result.accepted_genuine.value, 0.95);
    EXPECT_EQ(result.excluded_impostor.value, 0) << "nobody had two pictures";
}

TEST(Calibration, RefusesTooFewPeople) {
    EXPECT_THAT([] { calibrate(test::People(1).pictures(3), 1); },
                ThrowsMessage<std::runtime_error>(HasSubstr("too few")));
}

TEST(Calibration, SurvivesItsFile) {
    CohortCalibration before = *calibrated();
    before.recogniser = {"a \"net\"", "abc"};
    const test::TemporaryFolder folder;
    const auto after = read_calibration(folder.write("c.json", "\xEF\xBB\xBF" + to_json(before)));
    EXPECT_EQ(after->recogniser.name, before.recogniser.name);
    const Signature face = test::People(5).picture(700, soft).signature;
    const Standing was = before.standing_of(face), is = after->standing_of(face);
    EXPECT_EQ(after->threshold(is, is, 0.003).value, before.threshold(was, was, 0.003).value);
    EXPECT_EQ(after->likelihood_ratio(is, is, 0.5F), before.likelihood_ratio(was, was, 0.5F));

    before.cohorts[1].faces.values.resize(7);
    for (const std::string& bad : {to_json(before), std::string("{}"), std::string("[1,")}) {
        EXPECT_THAT([&] { read_calibration(folder.write("bad.json", bad)); },
                    ThrowsMessage<std::runtime_error>(HasSubstr("bad.json: is not a usable calibration")));
    }
}

TEST(Decider, AScoreThatWasOneOfManyNeedsMoreAndIsNotRuledOutForThat) {
    const Decider decider{0.01, calibrated()};
    const float enough = decider.threshold_of(comparison_at(0, soft)).value.value();
    EXPECT_EQ(verdict_of(decider, comparison_at(enough, soft)).decision, Decision::match);
    EXPECT_EQ(verdict_of(decider, comparison_at(enough, soft, 1'000'000)).decision, Decision::inconclusive);
    EXPECT_EQ(verdict_of(decider, comparison_at(0, sharp, 1'000'000)).decision, Decision::no_match);
}

TEST(Decider, TheLikelihoodRatioRisesWithTheScoreThroughOne) {
    const Decider decider{0.01, calibrated()};
    std::vector<double> ratios;
    for (int step = -10; step <= 8; ++step)
        ratios.push_back(decider.likelihood_ratio(comparison_at(step / 10.0F, soft)).value());
    EXPECT_TRUE(std::ranges::is_sorted(ratios));
    EXPECT_LT(ratios.front(), 0.01);
    EXPECT_GT(ratios.back(), 1000);
}

TEST(Decider, SaysWhyItCannotDecide) {
    const auto why = [](const Decider& decider, const Comparison& comparison) {
        const Verdict verdict = verdict_of(decider, comparison);
        return verdict.decision == Decision::inconclusive ? verdict.reason : "decided";
    };
    const Decider decider{0.01, calibrated()};
    Comparison treated = comparison_at(1);
    treated.probe.unmeasured = "sharpen amount=9";
    EXPECT_THAT(why({}, comparison_at(1)), HasSubstr("no calibration"));
    EXPECT_THAT(why(decider, treated), HasSubstr("sharpen amount=9"));
    EXPECT_THAT(why(decider, comparison_at(1, sharp, 1'000'000'000)), HasSubstr("the calibration reaches"));
    EXPECT_THAT(why(decider, comparison_at(1, 0.4F)), HasSubstr("no faces as blurred"));
    EXPECT_THAT(why({0.01, calibrated(), {}, 1e-6}, comparison_at(0)), HasSubstr("--miss"));
    EXPECT_EQ(why(decider, comparison_at(0)), "decided");
}

TEST(Decider, AGivenThresholdOverridesTheCalibration) {
    const Decider decider{0.01, calibrated(), 0.25F};
    EXPECT_EQ(verdict_of(decider, comparison_at(0.25F, 0.4F, 100000)).decision, Decision::match);
    EXPECT_EQ(verdict_of(decider, comparison_at(0.24F, 0.4F)).decision, Decision::no_match);
}

TEST(Searcher, NobodyIsRuledOutOfAGalleryThatCouldNotEnrolEveryone) {
    test::People people(6);
    const Scene scene{.read = true, .sightings = {{.signature = people.picture(777).signature}}};
    Gallery gallery{{}, people.pictures(5, sharp, 1000)};
    const auto decision = [&] {
        return Searcher(gallery, {0.01, calibrated()}).search(scene, scene.sightings.at(0), 1).verdict.decision;
    };
    EXPECT_EQ(decision(), Decision::no_match);
    gallery.misses.push_back({"777", "777.png", "no face was found"});
    EXPECT_EQ(decision(), Decision::inconclusive);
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
    EXPECT_EQ(evaluated(people.pictures(4), gallery, {}).top[3].value, 0.75);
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

TEST(Spending, NeverSpendsMoreThanTheWholeRate) {
    Spending spending;
    EXPECT_EQ(spending.rest(), 1);
    double spent = 0;
    for (int look = 0; look < 100'000; ++look, spending.spend()) spent += spending.next_share();
    EXPECT_NEAR(spent + spending.rest(), 1, 1e-9);
    EXPECT_GT(spending.rest(), 0.5);
}

/// Exact for scores that are uniform from 0 to 1: those of strangers, or else those of one person.
struct UniformCalibration : Calibration {
    explicit UniformCalibration(Decision wrong) : of_strangers(wrong == Decision::match) {}

    Standing standing_of(const Signature& /*face*/) const override { return {}; }
    Estimate<float> threshold(const Standing& /*a*/, const Standing& /*b*/, double rate) const override {
        return {static_cast<float>(of_strangers ? 1 - rate : 2)};
    }
    double miss_chance(const Standing& /*a*/, const Standing& /*b*/, float score) const override {
        return of_strangers ? 1 : std::max(score, 0.0F);
    }

    bool of_strangers;
};

class LookingAgain : public testing::Test {
protected:
    static constexpr double rate = 0.1;
    static constexpr double margin = 0.022;  // four standard errors

    Searcher searcher_for(int person) { return {{{}, {people.picture(person)}}, {0.01, calibrated()}}; }

    Sighting seen(int person) { return {.signature = people.picture(person).signature}; }

    /// The share of tracks that ever get a wrong answer, in so many looks and at their ends. The looks are independent,
    /// which is the worst case: with the whole rate for each, 50 of them would give 99 %.
    double share_wrong(Decision wrong, int looks) const {
        constexpr int tracks = 3000;
        const Searcher searcher({{}, {{.signature = {{1, 0}}}}},
                                {rate, std::make_shared<UniformCalibration>(wrong), std::nullopt, rate});
        std::mt19937 random(looks);
        int errors = 0;
        for (int track = 0; track < tracks; ++track) {
            SequentialSearch search(searcher, scene, 1);
            bool erred = false;
            for (int look = 0; look <= looks; ++look) {
                const float score = std::uniform_real_distribution<float>()(random);
                const Sighting face{.signature = Signature{{score, std::sqrt(1 - score * score)}}};
                const std::optional<Finding> said = look < looks ? search.look(face) : search.end(face);
                erred |= said && said->verdict.decision == wrong;
            }
            errors += static_cast<int>(erred);
        }
        return static_cast<double>(errors) / tracks;
    }

    test::People people{7};
    const Scene scene;
    const Sighting faceless{.last = {.frame = 99}, .reason = "turned"};
};

TEST_F(LookingAgain, DoesNotRaiseTheFalseMatchRate) {
    for (const int looks : {0, 3, 50}) EXPECT_NEAR(share_wrong(Decision::match, looks), rate, margin) << looks;
}

TEST_F(LookingAgain, DoesNotRaiseTheMissRate) {
    for (const int looks : {0, 3, 50}) EXPECT_NEAR(share_wrong(Decision::no_match, looks), rate, margin) << looks;
}

TEST_F(LookingAgain, TellsOnlyNewsAndAMatchAfterARulingOutIsNews) {
    const Searcher searcher = searcher_for(1000);
    SequentialSearch search(searcher, scene, 1);
    EXPECT_FALSE(search.look(faceless));
    EXPECT_EQ(search.look(seen(2000)).value().verdict.decision, Decision::no_match);
    EXPECT_FALSE(search.look(seen(2000)));
    EXPECT_EQ(search.look(seen(1000)).value().revises, Decision::no_match);
    EXPECT_FALSE(search.look(seen(1000)));
    EXPECT_FALSE(search.end(seen(1000)).revises);
}

TEST_F(LookingAgain, AnEarlyMatchStandsUnlessTheWholeTrackContradictsIt) {
    const Searcher searcher = searcher_for(1000);
    SequentialSearch unclear(searcher, scene, 1), contradicted(searcher, scene, 1);
    const float early_score = unclear.look(seen(1000)).value().hits.at(0).score;
    const Finding standing = unclear.end(faceless);
    EXPECT_EQ(standing.verdict.decision, Decision::match);
    EXPECT_EQ(standing.hits.at(0).score, early_score);
    EXPECT_EQ(standing.sighting->last.frame, 99);

    ASSERT_TRUE(contradicted.look(seen(1000)));
    const Finding doubt = contradicted.end(seen(2000));
    EXPECT_EQ(doubt.verdict.decision, Decision::inconclusive);
    EXPECT_EQ(doubt.revises, Decision::match);
}

}  // namespace
}  // namespace unshimmer::recognise
