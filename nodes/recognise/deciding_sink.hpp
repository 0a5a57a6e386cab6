#pragma once

#include "lib/recognise/search.hpp"
#include "scene_sink.hpp"

namespace unshimmer::recognise {

/// The base of the sinks that compare faces with a gallery, and decide.
struct DecidingSink : SceneSink {
    Param<std::string> gallery{"gallery", required, "the gallery file, as `enrol` writes it", reads};
    Param<double> far{"far", 0.01, {1e-12, 1}, "the chance of a false match that an answer may carry"};
    Param<double> miss{"miss", 0.01, {0, 1}, "the chance of ruling out the right person that an answer may carry"};
    Param<std::optional<double>> threshold{
        "threshold", std::nullopt, {-1, 1}, "the score from which faces match, in place of a calibrated one"};
    OptionalPath calibration{"calibration", std::nullopt, "a file from `calibrate`, in place of the shipped one",
                             reads};
    OptionalPath model{"model", std::nullopt, "the restorer's model, if not its own: no shipped calibration fits that"};

protected:
    /// Reads the gallery and the calibration, and checks that they belong together.
    Searcher load(Index::Names names, Call& call);

    /// As `load`, but a gallery with no faces is refused.
    Searcher load_people(Call& call);
};

/// The keys of a track in `verify` and `identify`. `no_match` is each one's word for that decision.
Value track_record(const Finding& finding, const char* no_match);

/// `decision`, `threshold` and `reason`.
Value with_verdict(const Value& record, const Verdict& verdict, const char* no_match);

/// `score`, `raw_score`, `likelihood_ratio` and the `reference` file.
Value with_scores(const Value& record, const std::optional<Hit>& hit);

}  // namespace unshimmer::recognise
