#include "nodes/recognise/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace unshimmer::recognise {

namespace {

Verdict inconclusive(std::string reason) { return {Decision::inconclusive, std::nullopt, std::move(reason)}; }

std::size_t usable_in(const Scene& scene) {
    return std::ranges::count_if(scene.sightings, [](const Sighting& each) { return each.signature.has_value(); });
}

/// A match decides a verification. Failing that, one doubt leaves it open.
std::pair<int, float> weight_of(const Finding& finding) {
    const Decision decision = finding.verdict.decision;
    const int rank = decision == Decision::match ? 2 : static_cast<int>(decision == Decision::inconclusive);
    return {rank, finding.hits.empty() ? -1 : finding.hits.front().score};
}

}  // namespace

Searcher::Searcher(Gallery gallery, Judge judge)
    : gallery_(std::move(gallery)), index_(gallery_.entries), judge_(std::move(judge)) {}

Finding Searcher::find(const Scene& scene, const Sighting& sighting, std::size_t top, std::size_t searches) const {
    Finding finding{&scene, &sighting};
    if (gallery_.entries.empty()) {
        finding.verdict = inconclusive("the reference has no usable face");
    } else if (!sighting.signature) {
        finding.verdict = inconclusive("too little evidence: " + sighting.reason);
    } else {
        for (const Candidate& candidate : index_.search(*sighting.signature, top)) {
            const Entry& entry = gallery_.entries[candidate.entry];
            const float raw = sighting.raw ? score(*sighting.raw, entry.signature) : candidate.score;
            finding.hits.push_back({&entry, candidate.score, raw});
        }
        const Hit& best = finding.hits.front();
        finding.verdict = judge_.verdict(
            {best.score, sighting.signature->blur, best.entry->signature.blur, searches * gallery_.entries.size()});
    }
    return finding;
}

Verification Searcher::verify(const std::vector<Scene>& scenes) const {
    std::size_t searches = 0;
    for (const Scene& scene : scenes) searches += usable_in(scene);
    Verification result{inconclusive("no face was found in the probe")};
    for (const Scene& scene : scenes) {
        for (const Sighting& sighting : scene.sightings) result.findings.push_back(find(scene, sighting, 1, searches));
    }
    if (!result.findings.empty()) {
        const Finding& decisive = *std::ranges::max_element(result.findings, {}, weight_of);
        result.verdict = decisive.verdict;
        result.hit = decisive.closest();
    }
    const auto unread = std::ranges::find(scenes, false, &Scene::read);
    if (unread != scenes.end() && result.verdict.decision != Decision::match) {
        result.verdict = inconclusive(fmt::format("the probe {}: {}", unread->file, why_empty(*unread)));
    }
    if (gallery_.entries.empty() && !gallery_.misses.empty()) {
        const Miss& miss = gallery_.misses.front();
        result.verdict = inconclusive(fmt::format("the reference {}: {}", miss.file, miss.reason));
    }
    return result;
}

std::vector<Finding> Searcher::identify(const Scene& scene, std::size_t top) const {
    const std::size_t searches = usable_in(scene);
    std::vector<Finding> findings;
    findings.reserve(scene.sightings.size());
    for (const Sighting& sighting : scene.sightings) findings.push_back(find(scene, sighting, top, searches));
    return findings;
}

}  // namespace unshimmer::recognise
