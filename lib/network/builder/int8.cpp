#include "lib/network/builder/int8.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

#include "lib/network/builder/rewrite.hpp"

namespace unshimmer::network {

namespace {

constexpr int fewest_channels = 16;
constexpr float least_step = 1e-9F;

/// Without VNNI, a processor adds two products in 16 bits. With weights of 7 bits that cannot overflow.
constexpr int highest_weight = 63;

/// Empty if this is no convolution that is worth it.
std::string range_name(const Term::Definition& term) {
    if (term.operation != Operation::convolution) return "";
    const Term* filters = &term.operands[1];
    if (std::min(filters->side(0), filters->side(1)) < fewest_channels) return "";
    while (!(*filters)->operands.empty()) filters = &(*filters)->operands.front();
    return "int8." + (*filters)->name;
}

}  // namespace

std::map<std::string, Term> ranged_inputs(const Graph& graph) {
    std::map<std::string, Term> inputs;
    for (const Term& term : graph.terms()) {
        if (const std::string name = range_name(*term); !name.empty()) inputs.emplace(name, term->operands[0]);
    }
    return inputs;
}

Graph with_ranges(const Graph& graph, const Weights& weights) {
    return rewritten(graph, [&](Term::Definition term) {
        const std::string name = range_name(term);
        if (!name.empty() && weights.contains(name)) term.value = weights.at(name).reshaped({2});
        return Term(std::move(term));
    });
}

InputLevels InputLevels::of(const Tensor& range) {
    const float least = std::min(range.values()[0], 0.0F), greatest = std::max(range.values()[1], 0.0F);
    const float step = std::max((greatest - least) / 255, least_step);
    return {step, cv::saturate_cast<std::uint8_t>(-least / step)};
}

FilterLevels FilterLevels::of(const Tensor& filters) {
    const int count = filters.shape()[0];
    FilterLevels found{Tensor({count}), std::vector<std::int8_t>(filters.values().size())};
    const cv::Mat given = filters.row().reshape(1, count), levels(given.size(), CV_8S, found.levels.data());
    for (int filter = 0; float& step : found.steps.values()) {
        step = std::max(static_cast<float>(cv::norm(given.row(filter), cv::NORM_INF)) / highest_weight, least_step);
        given.row(filter).convertTo(levels.row(filter), CV_8S, 1 / step);
        ++filter;
    }
    return found;
}

}  // namespace unshimmer::network
