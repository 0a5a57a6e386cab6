#include <fmt/format.h>

#include "deciding_sink.hpp"
#include "kit/result_file.hpp"
#include "lib/recognise/evaluate/score_files.hpp"

namespace unshimmer::recognise {
namespace {

/// Each rate under its own name, and its 95 % confidence interval under that name in `intervals`.
Value rates_record(const Evaluation& result, bool with_decisions) {
    Value rates = Value::record();
    Value intervals = Value::record();
    const auto add = [&](const std::string& key, const Rate& rate) {
        rates = rates.with(key, rate.value);
        intervals = intervals.with(key, std::array{rate.low, rate.high});
    };
    for (std::size_t i = 0; i < reported_ranks.size(); ++i) add(fmt::format("top{}", reported_ranks[i]), result.top[i]);
    add("tar_at_far", result.tar_at_far);
    add("fnir_at_fpir", result.fnir_at_fpir);
    if (with_decisions) {
        add("accepted_genuine", result.accepted_genuine);
        add("accepted_impostor", result.accepted_impostor);
        add("excluded_genuine", result.excluded_genuine);
        add("excluded_impostor", result.excluded_impostor);
    }
    return rates.with("intervals", intervals);
}

/// Scores each clip's most central face against everyone in the gallery, and gives the rates of that search. `raw` has
/// the same rates for the best frames, unrestored.
struct EvaluateGallery : DecidingSink {
    static constexpr auto name = "evaluate-gallery";
    static constexpr auto help = "Measures how well the clips' subjects are found in a gallery.";

    Param<double> fpir{"fpir", 0.1, {1e-12, 1}, "the share of strangers who are named, at which FNIR is measured"};
    files::ResultFile scores{"path", "a CSV or .npy file for every score"};

    std::optional<Searcher> searcher;

    void setup(Call& call) {
        scores.check();
        searcher = load_people(call);
    }

    void warn_if_uncalibrated(const ScoreTable& table, Call& call) const {
        const Decider& decider = searcher->decider();
        if (decider.threshold) return;
        for (const ScoreTable::Row& row : table.rows) {
            for (const Comparison& pair : row.compare()) {
                if (!decider.calibration || !pair.probe.unmeasured.empty() || !pair.reference.unmeasured.empty())
                    return call.warn("pairs were left undecided: " + decider.threshold_of(pair).why_not);
            }
        }
    }

    Value finish(Call& call) const {
        if (call.ending() == Ending::stopped) return {};
        const Gallery probes = subjects(Choice::central, call);
        const Gallery& people = searcher->gallery();
        const ScoreTable table = score_table(probes, *searcher, Faces::restored);
        const ScoreTable raw = score_table(probes, *searcher, Faces::raw);
        scores.write([&](const std::string& path) { return score_file(path, table, raw); });

        const Decider& decider = searcher->decider();
        const Evaluation result = evaluate(table, decider, fpir);
        if (result.mated == 0) {
            call.warn(
                "no probe has the name of anyone in the gallery, so only accepted_impostor means anything; a "
                "name is a subfolder's, a file's stem, or a CSV list's second column");
        } else if (static_cast<double>(result.impostor_pairs) * far < 1) {
            call.warn(
                fmt::format("{} impostor pairs are too few to show a false-accept rate of {:g}, so tar_at_far is "
                            "at the threshold that accepts none of them",
                            result.impostor_pairs, *far));
        }
        warn_if_uncalibrated(table, call);
        return provenance(people)
            .with({{"probes", table.rows.size()},
                   {"mated", result.mated},
                   {"missed", probes.misses.size()},
                   {"people", table.people.size()},
                   {"impostor_pairs", result.impostor_pairs},
                   {"far", *far},
                   {"fpir", *fpir}})
            .with(rates_record(result, true).fields())
            .with("raw", rates_record(evaluate(raw, decider, fpir), false));
    }
};

}  // namespace
UNSHIMMER_NODE(EvaluateGallery)
}  // namespace unshimmer::recognise
