#include "scene_sink.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kit/embedding_value.hpp"

namespace unshimmer::recognise {

namespace {

Sighting sighting_of(const Face& face) {
    Sighting sighting{.track = face.get_or<std::int64_t>("track", 0),
                      .first = moment_of(face, "first"),
                      .last = moment_of(face, "last"),
                      .best = moment_of(face, "best"),
                      .box = face.get_or("box", cv::Rect2f()),
                      .eye_distance_px = face.get_or("eye_distance", 0.0),
                      .fused = face.get_or("fused", 1),
                      .generated = is_generated(face)};
    if (!is_ok(face)) {
        sighting.reason = face.get_or("reason", face.get<std::string>("status"));
        return sighting;
    }
    sighting.signature = signature_in(face["embedding"]);
    if (face.has("raw_embedding")) sighting.raw = signature_in(face["raw_embedding"]);
    if (sighting.raw == sighting.signature) sighting.raw.reset();
    return sighting;
}

}  // namespace

Moment moment_of(const Face& face, const std::string& which) {
    return {face.get_or(which + "_frame", face.get_or<std::int64_t>("frame", 0)),
            face.get_or(which + "_time", face.get_or("time", 0.0))};
}

std::size_t SceneSink::open(Call& call) {
    const Value clip = call.clip();
    const auto name = clip.get<std::string>("name");
    scenes_.push_back({clip.get_or("subject", name), clip.get_or("path", name)});
    scenes_.back().stream = clip["stream"].as<std::optional<int>>();
    return scenes_.size() - 1;
}

void SceneSink::observe_frame(std::size_t scene, const Call& call) {
    if (const Frame& whole = call.get(frame); !whole.is_nothing()) {
        scenes_[scene].size = whole.image().size();
        if (whole.has("unread_streams")) scenes_[scene].unread = "only one of its video streams was read";
        if (whole.has("follows_loss")) scenes_[scene].unread = "some of its frames were dropped, or never came";
    }
}

Sighting SceneSink::observe_face(std::size_t scene, const Face& face) {
    if (face.has("embedding")) {
        const Recogniser used = recogniser_in(face["embedding"]);
        if (!recogniser_) expect(scenes_[scene].file, used);
        check_recogniser(expected_by_, *recogniser_, used);
    }
    scenes_[scene].has_faces = true;
    scenes_[scene].has_generated_faces |= is_generated(face) && !face.has("spoiled");
    return sighting_of(face);
}

void SceneSink::gather(std::size_t scene, const Call& call) {
    observe_frame(scene, call);
    for (const Face& face : call.get(faces).items())
        (face.has("spoiled") ? scenes_[scene].spoiled : scenes_[scene].sightings).push_back(observe_face(scene, face));
}

void SceneSink::close(std::size_t& scene, Call& call) {
    scenes_[scene].read = call.ending() != Ending::failed;
    if (!scenes_[scene].read) scenes_[scene].sightings.clear();
    if (call.ending() == Ending::stopped) scenes_[scene].unread = "the run was stopped before its end";
    if (call.damaged()) scenes_[scene].unread = "it is damaged, so a part of it was not read";
    std::ranges::stable_sort(scenes_[scene].sightings, {}, &Sighting::track);
}

void SceneSink::expect(const std::string& file, const Recogniser& recogniser) {
    expected_by_ = file;
    recogniser_ = recogniser;
}

Gallery SceneSink::subjects(Choice choice, Call& call) const {
    Gallery gallery = subjects_of(scenes_, choice, method);
    gallery.recogniser = recogniser_.value_or(Recogniser{});
    for (const Miss& miss : gallery.misses) call.warn(fmt::format("{}: {}", miss.file, miss.reason));
    return gallery;
}

Value SceneSink::provenance(const Gallery& references) const {
    const bool generated = std::ranges::any_of(scenes_, &Scene::has_generated_faces) ||
                           std::ranges::any_of(references.entries, &Entry::generated);
    return Value::record({{"method", *method}, {"generated", generated}});
}

}  // namespace unshimmer::recognise
