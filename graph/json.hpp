#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <unshimmer/value.hpp>

namespace unshimmer::graph {

using Json = nlohmann::ordered_json;

/// May change a value as soon as it is read, before the rest is. `place` has the keys that lead to it, with an empty
/// one for each list.
using OnValue = std::function<void(Json& value, std::span<const std::string> place)>;

/// Reads a JSON file that a person wrote, comments and all. Throws with the file's name and the line of a syntax error.
/// A file of another kind, such as a picture or a web log, gives null, so that the caller can say what it wanted.
Json read_json(const std::filesystem::path& path, std::size_t limit_bytes = std::size_t{4} << 20U,
               const OnValue& on_value = {});

/// Null is nothing.
Value to_value(const Json& json);

/// Numbers that are not finite, tensors and opaque objects are null.
Json to_json(const Value& value);

/// Bytes that are not UTF-8 are replaced. An `indent` of -1 gives one line.
std::string json_text(const Json& json, int indent = 2);

std::string to_json_text(const Value& value);

}  // namespace unshimmer::graph
