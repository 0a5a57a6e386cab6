#include "deciding_sink.hpp"

#include <fmt/format.h>

#include <limits>
#include <unshimmer/opencv.hpp>

#include "kit/networks.hpp"
#include "lib/recognise/calibration/calibration_file.hpp"

namespace unshimmer::recognise {

constexpr float unknown = std::numeric_limits<float>::quiet_NaN();  // null in JSON

namespace {

const char* word_for(Decision decision, const char* no_match) {
    return decision == Decision::match ? "match" : decision == Decision::no_match ? no_match : "inconclusive";
}

}  // namespace

Searcher DecidingSink::load(Index::Names names, Call& call) {
    Gallery enrolled = read_gallery(*gallery);
    Decider decider{.false_match_rate = far, .threshold = *threshold, .miss_rate = miss};
    if (enrolled.entries.empty()) return {std::move(enrolled), decider};

    expect(gallery, enrolled.recogniser);
    if (*calibration) {
        decider.calibration = read_calibration(**calibration);
        check_recogniser(**calibration, decider.calibration->recogniser, enrolled.recogniser);
        if (const std::string measured = decider.calibration->method.value_or(method); measured != *method) {
            throw std::runtime_error(fmt::format(
                "{}: was measured with --method {}, and this run uses {}; name the same method, or calibrate again",
                **calibration, measured, *method));
        }
    } else if (const auto file = shipped_calibration(enrolled.recogniser); file && !*model) {
        decider.calibration = read_calibration(network::noted_model(call, *file));
        check_recogniser(*file, decider.calibration->recogniser, enrolled.recogniser);
    }
    return {std::move(enrolled), decider, names};
}

Searcher DecidingSink::load_people(Call& call) {
    Searcher searcher = load(Index::Names::tell_people_apart, call);
    if (searcher.gallery().entries.empty()) {
        throw std::runtime_error(
            "the gallery is empty: none of its files has a usable face, so there is nobody to find");
    }
    return searcher;
}

Value with_verdict(const Value& record, const Verdict& verdict, const char* no_match) {
    return record.with({{"decision", word_for(verdict.decision, no_match)},
                        {"threshold", verdict.threshold.value_or(unknown)},
                        {"reason", verdict.reason}});
}

Value with_scores(const Value& record, const std::optional<Hit>& hit) {
    return record.with({{"score", hit ? hit->score : unknown},
                        {"raw_score", hit ? hit->raw_score : unknown},
                        {"likelihood_ratio", hit ? hit->likelihood_ratio.value_or(unknown) : unknown},
                        {"reference", hit ? Value(hit->entry->file) : Value()}});
}

Value track_record(const Finding& finding, const char* no_match) {
    const Sighting& seen = *finding.sighting;
    const Value track = Value::record({{"file", finding.scene->file},
                                       {"stream", finding.scene->stream},
                                       {"track", seen.track},
                                       {"first_frame", seen.first.frame},
                                       {"last_frame", seen.last.frame},
                                       {"best_frame", seen.best.frame},
                                       {"first_time", seen.first.time_s},
                                       {"last_time", seen.last.time_s},
                                       {"best_time", seen.best.time_s},
                                       {"box", seen.box},
                                       {"eye_distance", seen.eye_distance_px},
                                       {"fused", seen.fused},
                                       {"blur", seen.signature ? seen.signature->blur : unknown}});
    return with_verdict(track, finding.verdict, no_match)
        .with("revises", finding.revises ? Value(word_for(*finding.revises, no_match)) : Value());
}

}  // namespace unshimmer::recognise
