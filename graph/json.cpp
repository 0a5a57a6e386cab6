#include "graph/json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

namespace unshimmer::graph {
namespace {

constexpr int max_depth = 64;

std::string read_text(const std::filesystem::path& path, std::size_t limit_bytes) {
    if (std::filesystem::is_directory(path)) throw std::runtime_error("this is a folder, not a file");
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error(fmt::format("cannot open it: {}", std::strerror(errno)));
    const auto require_within_limit = [&](std::uintmax_t size) {
        if (size > limit_bytes) throw std::runtime_error(fmt::format("it is over {} MiB", limit_bytes >> 20U));
    };
    if (std::filesystem::is_regular_file(path)) require_within_limit(std::filesystem::file_size(path));
    std::string text;
    for (std::array<char, 4096> piece{}; file.read(piece.data(), piece.size()).gcount() > 0;) {
        require_within_limit(text.append(piece.data(), file.gcount()).size());
    }
    if (text.find('\0') != std::string::npos) throw std::runtime_error("it is not UTF-8 text: save it as UTF-8");
    return text;
}

/// A parser would let the last of two equal keys win, and so drop a node without a word.
Json parse(const std::string& text) {
    std::vector<std::set<std::string>> keys;
    const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > max_depth) throw std::runtime_error(fmt::format("it nests more than {} deep", max_depth));
        if (event == Json::parse_event_t::object_start) keys.emplace_back();
        if (event == Json::parse_event_t::object_end) keys.pop_back();
        if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second) {
            throw std::runtime_error(fmt::format("{} is given twice in one object", parsed.dump()));
        }
        return event != Json::parse_event_t::object_end;
    };
    // A watched parser goes through a whole list at the end of each object in it, so that pass keeps no objects.
    std::ignore = Json::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

}  // namespace

Json read_json(const std::filesystem::path& path, std::size_t limit_bytes) {
    try {
        return parse(read_text(path, limit_bytes));
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();  // "[json.exception.NAME] CAUSE"
        throw std::runtime_error(fmt::format("{}: {}", path.string(), message.substr(message.find(' ') + 1)));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", path.string(), error.what()));
    }
}

Value to_value(const Json& json) {
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number()) return json.get<double>();
    if (json.is_string()) return json.get<std::string>();
    if (json.is_array()) {
        std::vector<Value> items;
        for (const Json& item : json) items.push_back(to_value(item));
        return items;
    }
    if (json.is_object()) {
        std::vector<Field> fields;
        for (const auto& [key, item] : json.items()) fields.push_back({key, to_value(item)});
        return Value::record(fields);
    }
    return {};
}

Json to_json(const Value& value) {
    switch (value.kind()) {
        case Kind::boolean:
            return value.as<bool>();
        case Kind::number: {
            const auto number = value.as<double>();
            if (!std::isfinite(number)) return nullptr;
            const bool whole = std::trunc(number) == number && std::abs(number) <= 0x1p53;
            return whole ? Json(value.as<std::int64_t>()) : Json(number);
        }
        case Kind::text:
            return value.as<std::string>();
        case Kind::list: {
            Json list = Json::array();
            for (const Value& item : value.items()) list.push_back(to_json(item));
            return list;
        }
        case Kind::record: {
            Json record = Json::object();
            for (const Field& field : value.fields()) record[field.key] = to_json(field.value);
            return record;
        }
        default:
            return nullptr;
    }
}

std::string json_text(const Json& json, int indent) {
    return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string to_json_text(const Value& value) { return json_text(to_json(value)); }

}  // namespace unshimmer::graph
