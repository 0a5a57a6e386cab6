#include "graph/faults.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "graph/graph.hpp"

namespace unshimmer::graph {
namespace {

/// Levenshtein's distance.
std::size_t edits_between(const std::string& a, const std::string& b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

std::string unknown_name(const std::string& what, const std::string& name, const std::vector<std::string>& known,
                         const std::string& way_out) {
    constexpr std::size_t longest_list = 30;
    std::string message = fmt::format("there is no {} `{}`", what, name);
    const auto edits = [&](const std::string& other) { return edits_between(name, other); };
    const auto nearest = std::ranges::min_element(known, {}, edits);
    if (nearest != known.end() && edits(*nearest) <= std::min<std::size_t>(2, name.size() / 2)) {
        return fmt::format("{}; did you mean `{}`?", message, *nearest);
    }
    if (!known.empty() && known.size() <= longest_list)
        message += fmt::format(" (there are: {})", fmt::join(known, ", "));
    return way_out.empty() ? message : message + "; " + way_out;
}

std::string unknown_node_type(const std::string& name, const std::vector<std::string>& known) {
    return unknown_name("kind of node", name, known,
                        "if a plugin has it, name its folder in --plugins or UNSHIMMER_PLUGIN_PATH");
}

void Faults::add(const Place& place, const std::string& message) {
    std::string line;
    for (const std::string& part : {place.file, place.path}) line += part.empty() ? "" : part + ": ";
    line += message;
    if (std::ranges::count(lines_, line) == 0) lines_.push_back(line);
}

void Faults::add_unknown(const Place& place, const std::string& what, const std::string& name,
                         const std::vector<std::string>& known) {
    add(place, unknown_name(what, name, known));
}

void Faults::throw_if_any() const {
    if (!empty()) throw SetupError(fmt::to_string(fmt::join(lines_, "\n")));
}

}  // namespace unshimmer::graph
