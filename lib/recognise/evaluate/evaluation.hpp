#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "lib/recognise/evaluate/rates.hpp"
#include "lib/recognise/search.hpp"

namespace unshimmer::recognise {

/// Every probe against every person. A row's scores are worked out when they are asked for, as all could fill memory.
struct ScoreTable {
    struct Row {
        std::string name;
        std::string file;
        bool mated = false;  ///< whether its person was meant to be in the gallery
        /// With each person's closest row; none if the probe has no usable face.
        std::function<std::vector<Comparison>()> compare = [] { return std::vector<Comparison>(); };
    };
    std::vector<std::string> people;
    std::vector<Row> rows;  ///< in the order of the probes' files
};

/// The table refers to the probes and to the searcher.
ScoreTable score_table(const Gallery& probes, const Searcher& searcher, Faces faces);

inline constexpr std::array reported_ranks{1, 3, 5, 20};

/// The rates of a search. A probe or a reference with no usable face is a miss, and a tie counts against the right
/// person.
struct Evaluation {
    std::size_t mated = 0;  ///< the probes whose person is in the gallery: the others serve only as impostors
    std::size_t impostor_pairs = 0;
    std::array<Rate, reported_ranks.size()> top;
    Rate tar_at_far;        ///< at the one threshold that gives the decider's rate on this table's impostors
    Rate fnir_at_fpir;      ///< each probe also serves as a stranger, with its own person left out of the gallery
    Rate accepted_genuine;  ///< by the decider, whose thresholds were set beforehand
    Rate accepted_impostor;
    Rate excluded_genuine;  ///< ruled out by the decider
    Rate excluded_impostor;
};

Evaluation evaluate(const ScoreTable& table, const Decider& decider, double fpir);

}  // namespace unshimmer::recognise
