#include "nodes/recognise/evaluation.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "nodes/files/order.hpp"
#include "nodes/recognise/index.hpp"

namespace unshimmer::recognise {

namespace {

/// What the rates need from the rows of a table.
struct Tally {
    std::size_t mated = 0;
    std::size_t genuine_accepted = 0;
    std::vector<float> genuine;
    std::vector<float> impostor;
    std::vector<int> ranks;
    std::vector<float> found_first;       ///< the genuine scores of rank 1
    std::vector<float> closest_impostor;  ///< for each probe, as are the next two
    std::vector<int> impostors;
    std::vector<int> impostors_accepted;

    void add(const std::vector<Comparison>& row, std::size_t mate, const Judge& judge) {
        const auto accepted = [&](const Comparison& pair) {
            const auto threshold = judge.threshold_of(pair);
            return threshold && pair.score >= *threshold;
        };
        std::vector<float> others;
        int others_accepted = 0;
        for (std::size_t person = 0; person < row.size(); ++person) {
            if (person == mate) continue;
            others.push_back(row[person].score);
            others_accepted += accepted(row[person]);
        }
        if (!others.empty()) {
            impostor.insert(impostor.end(), others.begin(), others.end());
            closest_impostor.push_back(std::ranges::max(others));
            impostors.push_back(others.size());
            impostors_accepted.push_back(others_accepted);
        }
        if (mate < row.size()) {
            genuine.push_back(row[mate].score);
            genuine_accepted += accepted(row[mate]);
            ranks.push_back(1 + count_reaching(others, row[mate].score));
            if (ranks.back() == 1) found_first.push_back(row[mate].score);
        }
    }
};

/// A gallery, as each probe is compared with it.
class People {
public:
    explicit People(const std::vector<Entry>& entries) : index_(entries) {
        std::map<std::string_view, std::size_t> entries_of;
        for (const Entry& entry : entries) ++entries_of[entry.name];
        for (const Entry& entry : entries) {
            blanks_.push_back({.reference_blur = entry.signature.blur, .one_of = entries_of[entry.name]});
        }
    }

    const std::vector<std::string>& names() const { return index_.people(); }

    std::vector<Comparison> compared_with(const Signature& face) const {
        std::vector<Comparison> row;
        row.reserve(names().size());
        for (const Candidate& candidate : index_.candidates(face)) {
            const Comparison& blank = blanks_[candidate.entry];
            row.push_back({candidate.score, face.blur, blank.reference_blur, blank.one_of});
        }
        return row;
    }

private:
    Index index_;
    std::vector<Comparison> blanks_;  ///< for each entry, what does not depend on the probe
};

}  // namespace

ScoreTable score_table(const Gallery& probes, const Gallery& gallery, Faces faces) {
    const auto people = std::make_shared<const People>(gallery.entries);
    std::set<std::string_view> meant(people->names().begin(), people->names().end());
    for (const Miss& miss : gallery.misses) meant.insert(miss.name);

    ScoreTable table{people->names()};
    for (const Entry& probe : probes.entries) {
        table.rows.emplace_back(probe.name, probe.file, meant.contains(probe.name),
                                [people, face = probe.face(faces)] { return people->compared_with(face); });
    }
    for (const Miss& miss : probes.misses) table.rows.emplace_back(miss.name, miss.file, meant.contains(miss.name));
    std::ranges::stable_sort(table.rows, files::listed_before, &ScoreTable::Row::file);
    return table;
}

Evaluation evaluate(const ScoreTable& table, const Judge& judge, double fpir) {
    Tally tally;
    tally.impostor.reserve(table.rows.size() * table.people.size());
    for (const ScoreTable::Row& row : table.rows) {
        const std::size_t mate = std::ranges::find(table.people, row.name) - table.people.begin();
        tally.mated += row.mated;
        tally.add(row.compare(), mate, judge);
    }

    Evaluation result{tally.mated, tally.impostor.size()};
    const auto of_mated = [&](std::size_t count) { return rate_of(count, tally.mated); };
    std::ranges::transform(reported_ranks, result.top.begin(), [&](int top) {
        return of_mated(std::ranges::count_if(tally.ranks, [=](int rank) { return rank <= top; }));
    });
    result.tar_at_far =
        of_mated(count_reaching(tally.genuine, threshold_for(std::move(tally.impostor), judge.false_accept_rate)));
    result.fnir_at_fpir =
        of_mated(tally.mated - count_reaching(tally.found_first, threshold_for(tally.closest_impostor, fpir)));
    result.accepted_genuine = of_mated(tally.genuine_accepted);
    result.accepted_impostor = rate_of_groups(tally.impostors_accepted, tally.impostors);
    return result;
}

}  // namespace unshimmer::recognise
