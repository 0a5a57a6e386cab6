#include "lib/network/builder/sums.hpp"

#include <algorithm>

#include "lib/network/builder/rewrite.hpp"

namespace unshimmer::network {

namespace {

/// Sums the axes from `first` to `last`, which stand in as a convolution's channels.
Term convolved_sum(const Term& x, int first, int last) {
    const auto span = [&](int from, int to) {
        return static_cast<int>(count_of({x.shape().begin() + from, x.shape().begin() + to}));
    };
    const int rank = static_cast<int>(x.shape().size()), channels = span(first, last + 1);
    const int columns = last + 1 < rank ? x.shape().back() : 1;
    const Term folded = reshape(x, {span(0, first), channels, span(last + 1, rank) / columns, columns});

    Shape shape = x.shape();
    std::fill(shape.begin() + first, shape.begin() + last + 1, 1);
    return reshape(convolution(folded, {constant(Tensor({1, channels, 1, 1}, 1.0F))}, 1, 0), shape);
}

Term convolved_sum(Term x, const std::vector<int>& axes) {
    for (std::size_t first = 0, last = 0; first < axes.size(); first = ++last) {
        while (last + 1 < axes.size() && axes[last + 1] == axes[last] + 1) ++last;
        x = convolved_sum(x, axes[first], axes[last]);
    }
    return x;
}

}  // namespace

Graph without_sums(const Graph& graph) {
    return rewritten(graph, [](Term::Definition term) {
        return term.operation == Operation::sum ? convolved_sum(term.operands[0], term.settings)
                                                : Term(std::move(term));
    });
}

}  // namespace unshimmer::network
