#include "cli/evidence/difference.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/evidence/report.hpp"

namespace unshimmer::cli {
namespace {

using graph::Json;

constexpr std::size_t most_lines = 20;

std::string brief(const Json& value) {
    if (value.is_array()) return fmt::format("{} items", value.size());
    return value.is_object() || value.is_binary() ? "a record" : graph::json_text(value);
}

bool are_close(const Json& a, const Json& b, const std::string& place) {
    if (!a.is_number() || !b.is_number() || (a.is_number_integer() && b.is_number_integer())) return false;
    // A ratio moves a hundred times as fast as its score.
    if (place.ends_with("likelihood_ratio"))
        return std::abs(std::log(a.get<double>() / b.get<double>())) <= 100 * Difference::number_tolerance;
    return std::abs(a.get<double>() - b.get<double>()) <=
           Difference::number_tolerance * std::max(1.0, std::abs(a.get<double>()));
}

}  // namespace

bool Difference::are_equal(const Json& recorded, const Json& replayed) const {
    if (recorded == replayed) return true;
    if (!recorded.is_string() || !replayed.is_string()) return false;
    // A report has lost the bytes of a text that are not UTF-8.
    return graph::json_text(recorded) == graph::json_text(replayed) || same_text_(recorded, replayed);
}

void Difference::add(Degree degree, const std::string& how) {
    if (degree < degree_) return;
    if (std::exchange(degree_, degree) < degree) {
        lines_.clear();
        count_ = 0;
    }
    if (++count_ <= most_lines) lines_.push_back(how);
}

// A later release may record more, so only what the report has is compared.
void Difference::compare(const Json& recorded, const Json& replayed, const std::string& place) {
    if (recorded.is_binary() && replayed.is_binary()) {
        if (recorded != replayed) compare(unpacked(recorded), unpacked(replayed), place);
    } else if (recorded.is_object() && replayed.is_object()) {
        for (const auto& item : recorded.items()) compare_at(item.key(), recorded, replayed, place);
    } else if (recorded.is_array() && replayed.is_array() && recorded.size() == replayed.size()) {
        for (std::size_t i = 0; i < recorded.size(); ++i)
            compare(recorded[i], replayed[i], fmt::format("{}[{}]", place, i));
    } else if (!are_equal(recorded, replayed)) {
        add(are_close(recorded, replayed, place) ? Degree::within_tolerance : Degree::different,
            fmt::format("{}: was {}, is now {}", place, brief(recorded), brief(replayed)));
    }
}

void Difference::compare_at(const std::string& key, const Json& recorded, const Json& replayed,
                            const std::string& place) {
    const Json missing;
    compare(recorded.at(key), replayed.contains(key) ? replayed.at(key) : missing, fmt::format("{}.{}", place, key));
}

const char* Difference::verdict() const {
    constexpr std::array names{"identical", "within-tolerance", "different"};
    return names.at(static_cast<std::size_t>(degree_));
}

std::vector<std::string> Difference::lines() const {
    std::vector<std::string> lines = lines_;
    if (count_ > lines.size()) lines.push_back(fmt::format("and {} more", count_ - lines.size()));
    return lines;
}

}  // namespace unshimmer::cli
