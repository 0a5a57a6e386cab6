#pragma once

#include <unordered_map>

#include "lib/network/builder/graph.hpp"

namespace unshimmer::network {

/// The graph in which each term is what `rewrite` makes of its definition, whose operands are already rewritten.
Graph rewritten(const Graph& graph, const auto& rewrite) {
    std::unordered_map<const Term::Definition*, Term> replacements;
    for (const Term& term : graph.terms()) {
        Term::Definition copy = *term;
        for (Term& operand : copy.operands) operand = replacements.at(&*operand);
        replacements.emplace(&*term, rewrite(std::move(copy)));
    }
    Graph result = graph;
    for (auto& [name, output] : result.outputs) output = replacements.at(&*output);
    return result;
}

}  // namespace unshimmer::network
