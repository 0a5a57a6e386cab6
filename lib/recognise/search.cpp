#include "lib/recognise/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

namespace unshimmer::recognise {

namespace {

Verdict inconclusive(std::string reason) { return {Decision::inconclusive, std::nullopt, std::move(reason)}; }

std::size_t usable_in(const Scene& scene) {
    return std::ranges::count_if(scene.sightings, [](const Sighting& each) { return each.signature.has_value(); });
}

std::pair<int, float> weight_of(const Finding& finding) {
    const Decision decision = finding.verdict.decision;
    const int rank = decision == Decision::match ? 2 : static_cast<int>(decision == Decision::inconclusive);
    return {rank, finding.hits.empty() ? -1 : finding.hits.front().score};
}

}  // namespace

bool outweighs(const Finding& a, const Finding& b) { return weight_of(a) > weight_of(b); }

Searcher::Searcher(Gallery gallery, Decider decider, Index::Names names)
    : gallery_(std::move(gallery)),
      index_(gallery_.entries, names),
      decider_(std::move(decider)),
      has_generated_faces_(std::ranges::any_of(gallery_.entries, &Entry::generated)) {
    constexpr std::size_t most_people = 256, most_references = 4;
    const std::size_t people = index_.people().size(), sampled = std::min(people, most_people);
    for (std::size_t i = 0; i < sampled; ++i) {
        std::vector<Standing>& references = sample_.emplace_back();
        for (const Index::Row& row : index_.rows_of(i * people / sampled) | std::views::take(most_references))
            references.push_back(decider_.standing_of(*row.face));
    }
    if (names == Index::Names::are_one_person || gallery_.misses.empty()) return;
    std::set<std::string_view> unenrolled;
    for (const Miss& miss : gallery_.misses) unenrolled.insert(miss.name);
    for (const std::string& name : index_.people()) unenrolled.erase(name);
    unenrolled_share_ = static_cast<double>(unenrolled.size()) / static_cast<double>(unenrolled.size() + people);
}

double Searcher::miss_chance(const Standing& probe, float score) const {
    double sum = 0;
    for (const std::vector<Standing>& references : sample_) {
        double least = 1;
        for (const Standing& reference : references)
            least = std::min(least, decider_.miss_chance({score, probe, reference}));
        sum += least;
    }
    return std::lerp(sum / static_cast<double>(sample_.size()), 1, unenrolled_share_);
}

bool Searcher::could_rule_out(const Signature& face, double share) const {
    return !sample_.empty() && decider_.rules_out(miss_chance(decider_.standing_of(face), -1), share);
}

Finding Searcher::find(const Scene& scene, const Sighting& sighting, std::size_t top, std::size_t searches,
                       const std::optional<Shares>& shares) const {
    if (gallery_.entries.empty()) return {&scene, &sighting, {}, inconclusive("the reference has no usable face")};
    if (!sighting.signature) return {&scene, &sighting, {}, inconclusive("too little evidence: " + sighting.reason)};

    Finding finding{&scene, &sighting};
    const Signature& face = *sighting.signature;
    const Standing probe = decider_.standing_of(face);
    for (const Candidate& candidate : index_.search(face, top)) {
        const Signature& reference = *index_.rows()[candidate.row].face;
        const Comparison comparison{candidate.score, probe, decider_.standing_of(reference),
                                    searches * index_.rows().size(), shares};
        if (finding.hits.empty()) finding.verdict = decider_.verdict(comparison, miss_chance(probe, candidate.score));
        const auto likeness = [&](const Index::Row& row) { return row.entry ? score(face, *row.face) : -2; };
        finding.hits.push_back({std::ranges::max(index_.rows_of(candidate.person), {}, likeness).entry, candidate.score,
                                sighting.raw ? score(*sighting.raw, reference) : candidate.score,
                                decider_.likelihood_ratio(comparison)});
    }
    return finding;
}

Verification Searcher::verify(const std::vector<Scene>& scenes, const std::optional<Finding>& answered) const {
    std::size_t searches = 0;
    for (const Scene& scene : scenes) searches += usable_in(scene);
    Verification result{inconclusive("no face was found in the probe")};
    for (const Scene& scene : scenes) {
        for (const Sighting& sighting : scene.sightings) result.findings.push_back(find(scene, sighting, 1, searches));
    }
    const Finding* decisive = answered ? &*answered : nullptr;
    for (const Finding& finding : result.findings) {
        if (!decisive || outweighs(finding, *decisive)) decisive = &finding;
    }
    if (decisive) {
        result.verdict = decisive->verdict;
        result.hit = decisive->closest();
    }
    const auto unread =
        std::ranges::find_if(scenes, [](const Scene& scene) { return !scene.read || !scene.unread.empty(); });
    if (unread != scenes.end() && result.verdict.decision != Decision::match) {
        result.verdict.decision = Decision::inconclusive;
        result.verdict.reason =
            fmt::format("the probe {}: {}", unread->file, unread->read ? unread->unread : why_empty(*unread));
    }
    if (gallery_.entries.empty() && !gallery_.misses.empty()) {
        const Miss& miss = gallery_.misses.front();
        result.verdict = inconclusive(fmt::format("the reference {}: {}", miss.file, miss.reason));
    }
    return result;
}

}  // namespace unshimmer::recognise
