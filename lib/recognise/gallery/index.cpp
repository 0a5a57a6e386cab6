#include "lib/recognise/gallery/index.hpp"

#include <algorithm>
#include <unordered_map>

namespace unshimmer::recognise {

Index::Index(std::span<const Entry> entries, Names names) {
    std::unordered_map<std::string_view, std::size_t> known;
    std::vector<std::vector<const Entry*>> owned;
    for (const Entry& entry : entries) {
        const std::string& name = (names == Names::are_one_person ? entries[0] : entry).name;
        const auto [person, is_new] = known.try_emplace(name, people_.size());
        if (is_new) {
            people_.push_back(name);
            owned.emplace_back();
        }
        owned[person->second].push_back(&entry);
    }
    for (const std::vector<const Entry*>& own : owned) {
        starts_.push_back(rows_.size());
        for (const Entry* entry : own) rows_.push_back({&entry->signature, entry});
        if (own.size() == 1) continue;
        std::vector<Signature> faces(own.size());
        std::ranges::transform(own, faces.begin(), &Entry::signature);
        rows_.push_back({&combined_.emplace_back(combined(faces)), nullptr});
    }
    starts_.push_back(rows_.size());
    std::vector<const Signature*> faces(rows_.size());
    std::ranges::transform(rows_, faces.begin(), &Row::face);
    packed_ = PackedRows(faces);
}

std::span<const Index::Row> Index::rows_of(std::size_t person) const {
    return std::span(rows_).subspan(starts_[person], starts_[person + 1] - starts_[person]);
}

Candidate Index::candidate(std::size_t person, const Signature& face) const {
    Candidate closest{person, starts_[person], -1};
    for (std::size_t row = starts_[person]; row < starts_[person + 1]; ++row) {
        if (const float found = score(face, *rows_[row].face); found > closest.score) closest = {person, row, found};
    }
    return closest;
}

// The packed rows give a short list that is sure to hold the closest people, and those are then scored exactly.
std::vector<Candidate> Index::search(const Signature& face, std::size_t top) const {
    top = std::min(top, people_.size());
    if (top == 0) return {};
    std::vector<float> rough = packed_.scores(face);
    for (std::size_t person = 0; person < people_.size(); ++person)
        rough[person] = *std::max_element(rough.begin() + starts_[person], rough.begin() + starts_[person + 1]);
    rough.resize(people_.size());
    std::vector<float> highest(top);
    std::ranges::partial_sort_copy(rough, highest, std::greater());

    std::vector<Candidate> closest;
    const float least = highest.back() - 2 * packed_.error;
    for (std::size_t person = 0; person < people_.size(); ++person) {
        if (rough[person] >= least) closest.push_back(candidate(person, face));
    }
    std::ranges::stable_sort(closest, std::greater(), &Candidate::score);
    closest.resize(top);
    return closest;
}

}  // namespace unshimmer::recognise
