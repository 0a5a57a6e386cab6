#pragma once

#include <map>

#include "deciding_sink.hpp"
#include "lib/recognise/sequential_search.hpp"

namespace unshimmer::recognise {

/// The base of `verify` and `identify`. It announces each track's `start`, its first firm `answer`, and the `track` as
/// it ends. Of a track that has ended it keeps the record, and no descriptor.
struct AnsweringSink : DecidingSink {
    Input tracked{"tracked", "faces", needs("track", "frame", "time"), Input::optional};  ///< of every frame
    Input looks{"looks", "looks", {}, Input::optional};
    Param<bool> events{"events", false, "answer for each track as soon as it can be, as for a live source"};
    Param<bool> list_tracks{"list_tracks", true,
                            "list in the result the tracks that were announced, and not only count them"};

    void process(std::size_t& scene, Call& call) override;
    void close(std::size_t& scene, Call& call) override;

protected:
    virtual Value record_of(const Finding& finding) const = 0;
    virtual std::size_t candidates() const = 0;

    /// Whether this tick's tracks are looked at before they end.
    bool is_watching(const Call& call) const { return events || call.get(frame).get_or("live", false); }

    /// Of the tracks that were announced: their number; their records, by scene and track, if those are kept; and the
    /// one that would decide a verification, without its scene and sighting.
    std::int64_t answered_count() const { return answered_count_; }
    std::vector<Value> answered_tracks() const;
    const std::optional<Finding>& decisive() const { return decisive_; }

    std::optional<Searcher> searcher;

private:
    struct OpenTrack {
        OpenTrack(const Moment& start, const Searcher& searcher, const Scene& scene, std::size_t top)
            : first(start), search(searcher, scene, top) {}

        Moment first;
        SequentialSearch search;
        bool answered = false;
    };

    OpenTrack& started(const Scene& scene, const Face& face, Call& call);
    void look_at(std::size_t scene, const Face& still, Call& call);
    void end_track(std::size_t scene, const Face& still, Call& call);
    Value event_of(const Finding& finding) const;

    bool watching_ = false;  ///< the clip in hand
    std::map<std::int64_t, OpenTrack> open_;
    std::multimap<std::pair<std::size_t, std::int64_t>, Value> records_;
    std::int64_t answered_count_ = 0;
    std::optional<Finding> decisive_;
};

}  // namespace unshimmer::recognise
