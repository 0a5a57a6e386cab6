#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nodes/recognise/index.hpp"
#include "nodes/recognise/judge.hpp"
#include "nodes/recognise/sighting.hpp"

namespace unshimmer::recognise {

/// An enrolled face, scored against a sighting.
struct Hit {
    const Entry* entry = nullptr;
    float score = 0;
    float raw_score = 0;  ///< of the sighting's best frame, unrestored
};

/// What a search says of one sighting.
struct Finding {
    const Scene* scene = nullptr;
    const Sighting* sighting = nullptr;
    std::vector<Hit> hits;  ///< a person each, the closest first; none if there was nothing to compare
    Verdict verdict;        ///< on the first hit

    std::optional<Hit> closest() const { return hits.empty() ? std::nullopt : std::optional(hits.front()); }
};

/// Whether any of the sightings is the person that a gallery's entries all show.
struct Verification {
    Verdict verdict;
    std::optional<Hit> hit;  ///< the one that the verdict rests on
    std::vector<Finding> findings;
};

/// Answers questions about a gallery. Results point into the searcher and into the scenes that they are about.
class Searcher {
public:
    Searcher(Gallery gallery, Judge judge);

    const Gallery& gallery() const { return gallery_; }
    const Judge& judge() const { return judge_; }

    /// The false-accept rate holds for the whole answer. It is `no_match` only if everyone seen was ruled out.
    Verification verify(const std::vector<Scene>& scenes) const;

    /// The false-accept rate holds for the whole scene, so a file's answer does not depend on the files beside it.
    std::vector<Finding> identify(const Scene& scene, std::size_t top) const;

private:
    Finding find(const Scene& scene, const Sighting& sighting, std::size_t top, std::size_t searches) const;

    Gallery gallery_;
    Index index_;
    Judge judge_;
};

}  // namespace unshimmer::recognise
