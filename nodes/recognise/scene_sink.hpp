#pragma once

#include <unshimmer/plugin.hpp>

#include "lib/recognise/sighting.hpp"

namespace unshimmer::recognise {

using OptionalPath = Param<std::optional<std::string>>;

/// A still's `first`, `last` or `best` moment. Any other face has only its own.
Moment moment_of(const Face& face, const std::string& which);

/// The base of the recognising sinks. It gathers a `Scene` for each clip of the run, in order, for their `finish`.
/// Every face that arrives is one sighting, so connect a method's `stills`. No pixels are kept.
struct SceneSink {
    static constexpr auto concurrency = Concurrency::serial;

    Input faces{"faces", "faces", needs("embedding")};
    Input frame{"frame", "frame", {}, Input::optional};  ///< shows where the centre is, for telling bystanders
    Param<std::string> method{"method", "none", "the restorer that the faces came through, which results name"};

    virtual ~SceneSink() = default;

    std::size_t open(Call& call);
    virtual void process(std::size_t& scene, Call& call) { gather(scene, call); }
    virtual void close(std::size_t& scene, Call& call);

protected:
    const std::vector<Scene>& scenes() const { return scenes_; }

    /// Adds a tick's faces to their scene.
    void gather(std::size_t scene, const Call& call);

    /// The two halves of that, for a sink that keeps no sightings.
    void observe_frame(std::size_t scene, const Call& call);
    Sighting observe_face(std::size_t scene, const Face& face);

    /// Makes a clip fail if another recogniser than this file's described its faces.
    void expect(const std::string& file, const Recogniser& recogniser);

    /// Each clip's subject. The user is warned of every clip that has none.
    Gallery subjects(Choice choice, Call& call) const;

    /// The start of every summary: `method`, and whether any face was `generated`, here or in `references`.
    Value provenance(const Gallery& references = {}) const;

private:
    std::vector<Scene> scenes_;
    std::optional<Recogniser> recogniser_;
    std::string expected_by_;
};

}  // namespace unshimmer::recognise
