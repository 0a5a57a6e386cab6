#include "graph/json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "lib/files/file.hpp"

namespace unshimmer::graph {
namespace {

constexpr std::size_t max_depth = 64;

/// Whether a file is plainly no JSON object or list, even in UTF-16. Only its start is read, and nothing of a pipe.
bool is_of_another_kind(const std::filesystem::path& path) {
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return false;
    std::string start(4096, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF\xFE\xFF \t\r\n");  // past any byte-order mark
    return first != std::string::npos && start.find_first_of("{[/") != first && !start.starts_with("\xFE\xFF");
}

/// The library's message, or for the commonest slips its place and the cause in plain words.
std::string explained(const std::string& message) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> slips{{
        {"unexpected '}'; expected string literal", "remove the comma before this }"},
        {"unexpected ']'; expected '['", "remove the comma before this ]"},
        {"literal; expected '}'", "a comma is missing before this"},
        {"literal; expected ']'", "a comma is missing before this"},
        {"\xE2'", "text goes between straight double quotes"},  // the first byte of a curly quote
        {"''", "text goes between straight double quotes"},
    }};
    for (const auto& [sign, cause] : slips) {
        if (message.find(sign) != std::string::npos)
            return fmt::format("{}: {}", message.substr(0, message.find(':')), cause);
    }
    return message;
}

/// The library's own builder would let the last of two equal keys win, and so drop a node without a word. Given a
/// callback, it goes through a whole list at the end of each object in it.
class TreeBuilder final : public Json::json_sax_t {
public:
    TreeBuilder(Json& root, const OnValue& on_value) : root_(root), on_value_(on_value) {}

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t&) override { return add(value); }
    bool string(string_t& value) override { return add(value); }
    bool binary(binary_t& value) override { return add(value); }
    bool start_object(std::size_t) override { return open(Json::object()); }
    bool start_array(std::size_t) override { return open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        if (!open_.back().emplace(name, nullptr).second)
            throw std::runtime_error(fmt::format("{} is given twice in one object", json_text(name)));
        place_.back() = name;
        return true;
    }

    bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
        const std::string message = error.what();  // "[json.exception.NAME] CAUSE"
        throw std::runtime_error(explained(message.substr(message.find(' ') + 1)));
    }

private:
    bool open(Json container) {
        if (open_.size() > max_depth) throw std::runtime_error(fmt::format("it nests more than {} deep", max_depth));
        open_.push_back(std::move(container));
        place_.emplace_back();
        return true;
    }

    bool close() {
        Json container = std::move(open_.back());
        open_.pop_back();
        place_.pop_back();
        return add(std::move(container));
    }

    bool add(Json value) {
        if (on_value_) on_value_(value, place_);
        Json& slot = open_.empty()             ? root_
                     : open_.back().is_array() ? open_.back().emplace_back()
                                               : open_.back().back();
        slot = std::move(value);
        return true;
    }

    Json& root_;
    const OnValue& on_value_;
    std::vector<Json> open_;
    std::vector<std::string> place_;
};

}  // namespace

Json read_json(const std::filesystem::path& path, std::size_t limit_bytes, const OnValue& on_value) {
    if (is_of_another_kind(path)) return {};
    const std::string text = files::read_text(path, limit_bytes);
    try {
        Json root;
        TreeBuilder builder(root, on_value);
        Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
        return root;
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
