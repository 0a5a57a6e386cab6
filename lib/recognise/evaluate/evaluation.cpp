#include "lib/recognise/evaluate/evaluation.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "lib/files/order.hpp"

namespace unshimmer::recognise {

namespace {

/// What the rates need from the rows of a table.
struct Tally {
    std::size_t mated = 0;
    std::vector<float> genuine;
    std::vector<Decision> genuine_decisions;
    std::vector<float> impostor;
    std::vector<int> ranks;
    std::vector<float> found_first;       ///< the genuine scores of rank 1
    std::vector<float> closest_impostor;  ///< for each probe, as are the rest
    std::vector<int> impostors, impostors_accepted, impostors_excluded;

    void add(const std::vector<Comparison>& row, std::size_t mate, const Decider& decider) {
        std::vector<float> others;
        std::vector<Decision> decisions;
        for (std::size_t person = 0; person < row.size(); ++person) {
            (person == mate ? genuine : others).push_back(row[person].score);
            (person == mate ? genuine_decisions : decisions)
                .push_back(decider.decision(row[person], decider.miss_chance(row[person])));
        }
        if (!others.empty()) {
            impostor.insert(impostor.end(), others.begin(), others.end());
            closest_impostor.push_back(std::ranges::max(others));
            impostors.push_back(others.size());
            impostors_accepted.push_back(std::ranges::count(decisions, Decision::match));
            impostors_excluded.push_back(std::ranges::count(decisions, Decision::no_match));
        }
        if (mate < row.size()) {
            ranks.push_back(1 + count_reaching(others, row[mate].score));
            if (ranks.back() == 1) found_first.push_back(row[mate].score);
        }
    }

    /// How many independent pairs the impostors are worth, at the threshold for this rate. Each reference is in as many
    /// pairs as each probe, and is taken to tie them together as much.
    double independent_impostors(double rate) const {
        const float threshold = threshold_for(impostor, rate);
        std::vector<int> hits;
        for (std::span rest(impostor); const int count : impostors) {
            hits.push_back(count_reaching(rest.first(count), threshold));
            rest = rest.subspan(count);
        }
        return impostor.empty() ? 0 : 1 / (2 / independent_trials(hits, impostors) - 1.0 / impostor.size());
    }
};

}  // namespace

ScoreTable score_table(const Gallery& probes, const Searcher& searcher, Faces faces) {
    const Index& index = searcher.index();
    const auto references = std::make_shared<std::vector<Standing>>();
    for (const Index::Row& row : index.rows()) references->push_back(searcher.decider().standing_of(*row.face));
    const auto compare = [&searcher, &index, references](const Signature& face) {
        const Standing probe = searcher.decider().standing_of(face);
        std::vector<Comparison> row(index.people().size());
        for (std::size_t person = 0; person < row.size(); ++person) {
            const Candidate closest = index.candidate(person, face);
            row[person] = {closest.score, probe, (*references)[closest.row], index.rows_of(person).size()};
        }
        return row;
    };
    std::set<std::string_view> meant(index.people().begin(), index.people().end());
    for (const Miss& miss : searcher.gallery().misses) meant.insert(miss.name);

    ScoreTable table{index.people()};
    for (const Entry& probe : probes.entries) {
        table.rows.emplace_back(probe.name, probe.file, meant.contains(probe.name),
                                [compare, face = &probe.face(faces)] { return compare(*face); });
    }
    for (const Miss& miss : probes.misses) table.rows.emplace_back(miss.name, miss.file, meant.contains(miss.name));
    std::ranges::stable_sort(table.rows, files::listed_before, &ScoreTable::Row::file);
    return table;
}

Evaluation evaluate(const ScoreTable& table, const Decider& decider, double fpir) {
    Tally tally;
    tally.impostor.reserve(table.rows.size() * table.people.size());
    for (const ScoreTable::Row& row : table.rows) {
        const std::size_t mate = std::ranges::find(table.people, row.name) - table.people.begin();
        tally.mated += row.mated;
        tally.add(row.compare(), mate, decider);
    }

    Evaluation result{tally.mated, tally.impostor.size()};
    const auto of_mated = [&](std::size_t count) { return rate_of(count, tally.mated); };
    std::ranges::transform(reported_ranks, result.top.begin(), [&](int top) {
        return of_mated(std::ranges::count_if(tally.ranks, [=](int rank) { return rank <= top; }));
    });
    const double far = decider.false_match_rate;
    result.tar_at_far = rate_at(tally.genuine, tally.mated, tally.impostor, far, tally.independent_impostors(far));
    const Rate named =
        rate_at(tally.found_first, tally.mated, tally.closest_impostor, fpir, tally.closest_impostor.size());
    if (tally.mated > 0) result.fnir_at_fpir = {1 - named.value, 1 - named.high, 1 - named.low};
    result.accepted_genuine = of_mated(std::ranges::count(tally.genuine_decisions, Decision::match));
    result.excluded_genuine = of_mated(std::ranges::count(tally.genuine_decisions, Decision::no_match));
    result.accepted_impostor = rate_of_groups(tally.impostors_accepted, tally.impostors);
    result.excluded_impostor = rate_of_groups(tally.impostors_excluded, tally.impostors);
    return result;
}

}  // namespace unshimmer::recognise
