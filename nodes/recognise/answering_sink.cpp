#include "answering_sink.hpp"

#include <unshimmer/opencv.hpp>

#include "kit/events.hpp"

namespace unshimmer::recognise {

void AnsweringSink::process(std::size_t& scene, Call& call) {
    observe_frame(scene, call);
    watching_ = watching_ || is_watching(call);
    if (watching_) {
        for (const Face& face : call.get(tracked).items()) started(scenes()[scene], face, call);
        for (const Face& still : call.get(looks).items()) look_at(scene, still, call);
    }
    for (const Face& still : call.get(faces).items()) end_track(scene, still, call);
}

/// A file that fails gives no result. What a watch has seen cannot be read again, so that stays.
void AnsweringSink::close(std::size_t& scene, Call& call) {
    SceneSink::close(scene, call);
    open_.clear();
    if (!std::exchange(watching_, false) && !scenes()[scene].read)
        std::erase_if(records_, [&](const auto& record) { return record.first.first == scene; });
}

AnsweringSink::OpenTrack& AnsweringSink::started(const Scene& scene, const Face& face, Call& call) {
    const auto number = face.get_or<std::int64_t>("track", 0);
    const Moment first = moment_of(face, "first");
    const auto [track, is_new] = open_.try_emplace(number, first, *searcher, scene, candidates());
    if (is_new) {
        announce(call, "start",
                 Value::record({{"file", scene.file},
                                {"stream", scene.stream},
                                {"track", number},
                                {"first_frame", first.frame},
                                {"first_time", first.time_s},
                                {"box", face["box"]},
                                {"eye_distance", face["eye_distance"]}}));
    }
    return track->second;
}

void AnsweringSink::look_at(std::size_t scene, const Face& still, Call& call) {
    OpenTrack& track = started(scenes()[scene], still, call);
    Sighting part = observe_face(scene, still);
    part.first = track.first;
    if (const auto finding = track.search.look(part)) {
        announce(call, "answer", event_of(*finding).with("early", true));
        track.answered = true;
    }
}

void AnsweringSink::end_track(std::size_t scene, const Face& still, Call& call) {
    const Sighting whole = observe_face(scene, still);
    OpenTrack* track = watching_ ? &started(scenes()[scene], still, call) : nullptr;
    const Finding finding = track ? track->search.end(whole) : searcher->search(scenes()[scene], whole, candidates());
    if (track && !track->answered && finding.verdict.decision != Decision::inconclusive)
        announce(call, "answer", event_of(finding).with("early", false));
    announce(call, "track", event_of(finding));

    ++answered_count_;
    if (list_tracks) records_.emplace(std::pair(scene, whole.track), record_of(finding));
    if (!decisive_ || outweighs(finding, *decisive_)) decisive_ = {.hits = finding.hits, .verdict = finding.verdict};
    open_.erase(whole.track);
}

Value AnsweringSink::event_of(const Finding& finding) const {
    const bool generated = finding.sighting->generated || searcher->has_generated_faces();
    return record_of(finding).with({{"method", *method}, {"generated", generated}, {"rate_per", "track"}});
}

std::vector<Value> AnsweringSink::answered_tracks() const {
    std::vector<Value> tracks;
    tracks.reserve(records_.size());
    for (const auto& [place, record] : records_) tracks.push_back(record);
    return tracks;
}

}  // namespace unshimmer::recognise
