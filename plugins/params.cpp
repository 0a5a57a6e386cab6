#include "plugins/params.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace unshimmer::plugins {
namespace {

constexpr double largest_exact_integer = 0x1p53;

bool has_type(const Value& value, ParamType type) {
    switch (type) {
        case ParamType::boolean:
            return value.kind() == Kind::boolean;
        case ParamType::integer:
            return value.kind() == Kind::number && std::trunc(value.as<double>()) == value.as<double>() &&
                   std::abs(value.as<double>()) <= largest_exact_integer;
        case ParamType::number:
            return value.kind() == Kind::number && std::isfinite(value.as<double>());
        case ParamType::text:
            return value.kind() == Kind::text;
        case ParamType::any:
            break;
    }
    return true;
}

}  // namespace

Value checked_param(const ParamSpec& spec, const Value& given) {
    if (given.is_nothing()) {
        if (spec.required) throw std::invalid_argument(fmt::format("needs a value ({})", spec.help));
        return spec.fallback;
    }
    const auto is_choice = [&] { return std::ranges::count(spec.choices, given.as<std::string>()) > 0; };
    if (!has_type(given, spec.type) || (!spec.choices.empty() && !is_choice())) {
        throw std::invalid_argument(fmt::format("expected {}, got {}", describe_values(spec), quote(given)));
    }
    if (spec.range && (given.as<double>() < spec.range->min || given.as<double>() > spec.range->max)) {
        throw std::invalid_argument(
            fmt::format("{} is outside {} to {}", quote(given), spec.range->min, spec.range->max));
    }
    return given;
}

Value parse_param(ParamType type, const std::string& typed) {
    if (type == ParamType::boolean && (typed == "true" || typed == "false")) return typed == "true";
    if (type == ParamType::integer || type == ParamType::number) {
        double number = 0;
        const char* const end = typed.data() + typed.size();
        const auto [stop, error] = std::from_chars(typed.data(), end, number);
        if (error == std::errc() && stop == end) return number;
    }
    return typed;
}

std::string describe_values(const ParamSpec& spec) {
    if (!spec.choices.empty()) return fmt::format("one of {}", fmt::join(spec.choices, ", "));
    constexpr std::array names{"true or false", "a whole number", "a number", "text", "any value"};
    std::string text = names.at(static_cast<std::size_t>(spec.type));
    if (spec.range) text += fmt::format(" from {} to {}", spec.range->min, spec.range->max);
    return spec.unit.empty() ? text : text + " " + spec.unit;
}

std::string quote(const Value& value) {
    switch (value.kind()) {
        case Kind::boolean:
            return fmt::to_string(value.as<bool>());
        case Kind::number:
            return fmt::to_string(value.as<double>());
        case Kind::text:
            return '"' + value.as<std::string>() + '"';
        default:
            return kind_name(value.kind());
    }
}

}  // namespace unshimmer::plugins
