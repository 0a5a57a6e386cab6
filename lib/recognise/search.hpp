#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lib/recognise/decider.hpp"
#include "lib/recognise/gallery/index.hpp"
#include "lib/recognise/sighting.hpp"

namespace unshimmer::recognise {

/// An enrolled face, scored against a sighting.
struct Hit {
    const Entry* entry = nullptr;  ///< the person's closest
    float score = 0;
    float raw_score = 0;  ///< of the sighting's best frame, unrestored
    std::optional<double> likelihood_ratio;
};

/// What a search says of one sighting.
struct Finding {
    const Scene* scene = nullptr;
    const Sighting* sighting = nullptr;
    std::vector<Hit> hits;            ///< a person each, the closest first; none if there was nothing to compare
    Verdict verdict;                  ///< on the first hit
    std::optional<Decision> revises;  ///< an earlier answer for the track, which this one takes back

    std::optional<Hit> closest() const { return hits.empty() ? std::nullopt : std::optional(hits.front()); }
};

/// Whether `a` bears more on a verification. A match decides one, and failing that, one doubt leaves it open.
bool outweighs(const Finding& a, const Finding& b);

/// Whether any of the sightings is the person that a gallery's entries all show.
struct Verification {
    Verdict verdict;
    std::optional<Hit> hit;  ///< the one that the verdict rests on
    std::vector<Finding> findings;
};

/// Answers questions about a gallery. Results point into the searcher and into the scenes that they are about.
class Searcher {
public:
    Searcher(Gallery gallery, Decider decider, Index::Names names = Index::Names::tell_people_apart);

    const Gallery& gallery() const { return gallery_; }
    bool has_generated_faces() const { return has_generated_faces_; }
    const Index& index() const { return index_; }
    const Decider& decider() const { return decider_; }

    /// The false-match rate holds for the whole answer. It is `no_match` only if every scene was read whole, and
    /// everyone seen was ruled out. `answered` stands for any tracks that were decided already, at rates of their own.
    Verification verify(const std::vector<Scene>& scenes, const std::optional<Finding>& answered = {}) const;

    /// The false-match rate holds for this sighting, whose answer does not depend on who else was seen.
    Finding search(const Scene& scene, const Sighting& sighting, std::size_t top,
                   const std::optional<Shares>& shares = {}) const {
        return find(scene, sighting, top, 1, shares);
    }

    /// Whether any score at all would rule everyone out, for a face of this quality and with this share of the rate.
    bool could_rule_out(const Signature& face, double share) const;

    bool is_one_person(const Hit& a, const Hit& b) const {
        return index_.people().size() == 1 || a.entry->name == b.entry->name;
    }

private:
    Finding find(const Scene& scene, const Sighting& sighting, std::size_t top, std::size_t searches,
                 const std::optional<Shares>& shares = {}) const;

    /// The chance that a person of the gallery scores no higher than this against their own references.
    double miss_chance(const Standing& probe, float score) const;

    Gallery gallery_;
    Index index_;
    Decider decider_;
    bool has_generated_faces_;
    std::vector<std::vector<Standing>> sample_;  ///< the references of some people, who stand for all
    double unenrolled_share_ = 0;                ///< of the people, those whose references gave no face
};

}  // namespace unshimmer::recognise
