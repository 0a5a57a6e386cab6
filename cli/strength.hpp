#pragma once

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <string>
#include <unshimmer/value.hpp>

namespace unshimmer::cli {

/// A record's `likelihood_ratio` in plain words, with a step of the scale for each tenfold. Empty if it has none.
inline std::string strength_text(const Value& record) {
    const double ratio = record.get_or<double>("likelihood_ratio", NAN);
    if (std::isnan(ratio)) return "";
    const double times = std::max(ratio, 1 / ratio), unit = std::pow(10, std::floor(std::log10(times)));
    if (times < 2) return "no support either way: this score is about as likely for the same person as for a stranger";
    constexpr std::array scale{"weak", "moderate", "moderately strong", "strong", "very strong"};
    const char *same = "the same person", *other = "a stranger who looks similar";
    constexpr double most_measured = 1e4;  // beyond this the ratio rests on the fitted tails alone
    const std::string how_many = times > most_measured ? fmt::format("over {:.0f}", most_measured)
                                                       : fmt::format("about {:.0f}", std::floor(times / unit) * unit);
    return fmt::format("{} support for {}: this score is {} times as likely for {} as for {}",
                       scale.at(std::min<std::size_t>(std::log10(times), scale.size() - 1)),
                       ratio > 1 ? "one person" : "two people", how_many, ratio > 1 ? same : other,
                       ratio > 1 ? other : same);
}

}  // namespace unshimmer::cli
