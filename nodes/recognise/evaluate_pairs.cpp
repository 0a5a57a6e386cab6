#include <fmt/format.h>

#include <map>
#include <set>

#include "kit/result_file.hpp"
#include "lib/recognise/evaluate/score_files.hpp"
#include "scene_sink.hpp"

namespace unshimmer::recognise {
namespace {

/// Scores listed pairs of clips by their most central faces. Clips that no pair names are not read, and a pair that
/// names a missing one refuses the run.
struct EvaluatePairs : SceneSink {
    static constexpr auto name = "evaluate-pairs";
    static constexpr auto help = "Measures how many listed pairs are told apart rightly, as on LFW.";

    Param<std::string> list{"pairs", required, "a file of pairs, in LFW's format", reads};
    Param<double> far{"far", 0.01, {1e-12, 1}, "the false-accept rate at which `tar_at_far` is measured"};
    files::ResultFile scores{"path", "a CSV or .npy file for every pair's score"};

    std::vector<Pair> pairs;

    void setup(Call& /*call*/) {
        scores.check();
        pairs = read_pairs(*list);
    }

    std::vector<bool> plan(const std::vector<Value>& clips, Call& /*call*/) const {
        std::map<std::string, std::size_t> copies;
        for (const Value& clip : clips) ++copies[stem_of(clip.get<std::string>("name"))];
        std::set<std::string> named;
        for (const Pair& pair : pairs) {
            for (const std::string& stem : {pair.first, pair.second}) {
                if (copies[stem] != 1) {
                    throw std::runtime_error(fmt::format("{}: line {}: needs one input called {}, and there are {}",
                                                         *list, pair.line, stem, copies[stem]));
                }
                named.insert(stem);
            }
        }
        std::vector<bool> unwanted;
        unwanted.reserve(clips.size());
        for (const Value& clip : clips) unwanted.push_back(!named.contains(stem_of(clip.get<std::string>("name"))));
        return unwanted;
    }

    Value finish(Call& call) const {
        if (call.ending() == Ending::stopped) return {};
        const Gallery found = subjects(Choice::central, call);
        const std::vector<Pair> restored = scored(pairs, found, Faces::restored);
        const std::vector<Pair> raw = scored(pairs, found, Faces::raw);
        scores.write([&](const std::string& path) { return score_file(path, restored, raw); });

        const auto [accuracy, threshold] = best_accuracy(restored);
        const Rate tar = true_accept_rate(restored, far);
        return provenance().with({{"pairs", pairs.size()},
                                  {"missed", found.misses.size()},
                                  {"accuracy", accuracy.value},
                                  {"threshold", threshold},
                                  {"far", *far},
                                  {"tar_at_far", tar.value},
                                  {"intervals", Value::record({{"accuracy", std::array{accuracy.low, accuracy.high}},
                                                               {"tar_at_far", std::array{tar.low, tar.high}}})},
                                  {"raw", Value::record({{"accuracy", best_accuracy(raw).accuracy.value}})}});
    }
};

}  // namespace
UNSHIMMER_NODE(EvaluatePairs)
}  // namespace unshimmer::recognise
