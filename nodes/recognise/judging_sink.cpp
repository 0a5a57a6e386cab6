#include "nodes/recognise/judging_sink.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <unshimmer/opencv.hpp>

namespace unshimmer::recognise {

constexpr float unknown = std::numeric_limits<float>::quiet_NaN();  // null in JSON

Searcher JudgingSink::load() {
    Gallery enrolled = read_gallery(*gallery);
    Judge judge{.false_accept_rate = far, .threshold = *threshold};
    if (enrolled.entries.empty()) return {std::move(enrolled), judge};

    expect(gallery, enrolled.recogniser);
    const auto is_foreign = [&](const Entry& entry) { return entry.generated && entry.method != *method; };
    if (*calibration) {
        judge.calibration = read_calibration(**calibration);
        check_recogniser(**calibration, judge.calibration->recogniser, enrolled.recogniser);
        if (judge.calibration->method != *method) {
            throw std::runtime_error(
                fmt::format("{}: was measured with --method {}, and this run uses {}; name the "
                            "same method, or calibrate again",
                            **calibration, judge.calibration->method, *method));
        }
    } else if (!*model && std::ranges::none_of(enrolled.entries, is_foreign)) {
        judge.calibration = shipped_calibration(enrolled.recogniser, method);
    }
    return {std::move(enrolled), judge};
}

Searcher JudgingSink::load_people() {
    Searcher searcher = load();
    if (searcher.gallery().entries.empty()) {
        throw std::runtime_error(
            "the gallery is empty: none of its files has a usable face, so there is nobody to find");
    }
    return searcher;
}

Value with_verdict(const Value& record, const Verdict& verdict, const char* no_match) {
    const char* word = verdict.decision == Decision::match      ? "match"
                       : verdict.decision == Decision::no_match ? no_match
                                                                : "inconclusive";
    return record.with(
        {{"decision", word}, {"threshold", verdict.threshold.value_or(unknown)}, {"reason", verdict.reason}});
}

Value with_scores(const Value& record, const std::optional<Hit>& hit) {
    return record.with({{"score", hit ? hit->score : unknown},
                        {"raw_score", hit ? hit->raw_score : unknown},
                        {"reference", hit ? Value(hit->entry->file) : Value()}});
}

Value track_record(const Finding& finding, const char* no_match) {
    const Sighting& seen = *finding.sighting;
    const Value track = Value::record({{"file", finding.scene->file},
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
    return with_verdict(track, finding.verdict, no_match);
}

}  // namespace unshimmer::recognise
