#include "lib/files/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "lib/files/file.hpp"

namespace unshimmer::files {

namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::uintmax_t max_csv_bytes = 256 << 20;

/// A sign alone makes no formula that can do anything, so "-0.5" and "-x.png" stay as they are.
bool is_formula(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
    const bool is_signed = text.find_first_of("+-@") == 0;
    return text.starts_with('=') || (is_signed && text.find_first_of("(|!") != npos);
}

char separator_of(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \r\n"), text.size()));
    std::string unquoted;
    bool quoted = false;
    for (const char c : text) {
        if (c == '"') quoted = !quoted;
        if (!quoted && (c == '\r' || c == '\n')) break;
        if (!quoted) unquoted += c;
    }
    const std::size_t found = std::string_view(",;\t").find_first_of(unquoted);
    return found == npos ? ',' : ",;\t"[found];
}

class Parser {
public:
    Parser(std::string_view text, std::string name)
        : rest_(text), name_(std::move(name)), separator_(separator_of(text)) {}

    bool done() const { return rest_.empty(); }

    CsvRow row() {
        CsvRow row{line_, {}};
        do {
            skip_spaces();
            std::string field = take('"') ? quoted_field() : plain_field();
            if (field.starts_with('\'') && is_formula(field)) field.erase(0, 1);
            row.fields.push_back(std::move(field));
        } while (take(separator_));
        const bool carriage_return = take('\r');
        if (!take('\n') && !carriage_return && !done()) fail("text follows a closing quote; write a quote as \"\"");
        ++line_;
        return row;
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        throw std::runtime_error(fmt::format("{}, line {}: {}", name_, line_, cause));
    }

    bool take(char c) {
        if (!rest_.starts_with(c)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

    std::string plain_field() {
        const std::string_view field = rest_.substr(0, rest_.find_first_of(std::string{separator_, '\r', '\n'}));
        rest_.remove_prefix(field.size());
        return std::string(field.substr(0, field.find_last_not_of(" \t") + 1));
    }

    std::string quoted_field() {
        std::string field;
        while (true) {
            const std::size_t end = rest_.find('"');
            if (end == npos) fail("a quote is never closed");
            field += rest_.substr(0, end);
            rest_.remove_prefix(end + 1);
            if (!take('"')) break;
            field += '"';
        }
        line_ += static_cast<int>(std::ranges::count(field, '\n'));
        skip_spaces();
        return field;
    }

    std::string_view rest_;
    std::string name_;
    char separator_;
    int line_ = 1;
};

}  // namespace

std::vector<CsvRow> read_csv(const std::filesystem::path& path) {
    const std::string text = read_text(path, max_csv_bytes);
    std::vector<CsvRow> rows;
    for (Parser parser(text, path.string()); !parser.done();) {
        CsvRow row = parser.row();
        if (!std::ranges::all_of(row.fields, &std::string::empty)) rows.push_back(std::move(row));
    }
    return rows;
}

std::string csv_row(const std::vector<std::string>& fields) {
    std::string row;
    for (const std::string& field : fields) {
        if (&field != fields.data()) row += ',';
        const bool quoted = field.find_first_of(",;\t\"\r\n") != npos || field.starts_with(' ') || field.ends_with(' ');
        if (quoted) row += '"';
        if (is_formula(field)) row += '\'';
        for (const char c : field) row.append(c == '"' ? 2 : 1, c);
        if (quoted) row += '"';
    }
    return row + '\n';
}

}  // namespace unshimmer::files
