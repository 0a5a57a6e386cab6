#pragma once

#include "plugins/node_type.hpp"

namespace unshimmer::plugins {

/// The value that a node gets for a parameter: `given`, or the default if that is nothing.
/// Throws std::invalid_argument, with what was expected, if it does not fit the declaration.
Value checked_param(const ParamSpec& spec, const Value& given);

/// Text that a person typed, as the type that `type` names. What does not read as that stays text.
Value parse_param(ParamType type, const std::string& typed);

/// What a parameter accepts, as in "a whole number from 0 to 3".
std::string describe_values(const ParamSpec& spec);

/// A value as a message quotes it.
std::string quote(const Value& value);

}  // namespace unshimmer::plugins
