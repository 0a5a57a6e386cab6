#include "lib/files/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <string_view>

#include "lib/files/address.hpp"
#include "lib/files/file.hpp"
#include "lib/files/text.hpp"

namespace unshimmer::files {

namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::uintmax_t max_csv_bytes = 256 << 20;
constexpr std::string_view usual_separators = ",;\t";
constexpr int most_title_lines = 100;

[[noreturn]] void fail_at(const std::filesystem::path& path, int line, std::string_view cause) {
    throw std::runtime_error(fmt::format("{}, line {}: {}", path.string(), line, printable(without_secrets(cause))));
}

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
    const std::size_t found = usual_separators.find_first_of(unquoted);
    return usual_separators[found == npos ? 0 : found];
}

/// Takes what a first line such as `sep=;` tells Excel, and leaves that line blank.
std::optional<char> take_declared_separator(std::string& text) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    std::string line = text.substr(0, end);
    std::erase(line, '"');
    if (line.size() < 5 || !(line.starts_with("sep=") || line.starts_with("SEP="))) return {};
    if (line.find_first_not_of(usual_separators, 5) != npos) return {};
    text.erase(0, end);
    return line[4];
}

class Parser {
public:
    Parser(std::string_view text, const std::filesystem::path& path, char separator)
        : rest_(text), path_(path), separator_(separator) {}

    /// Those that are not blank.
    std::vector<CsvRow> rows() {
        std::vector<CsvRow> all;
        while (!done()) {
            if (CsvRow next = row(); next.filled() > 0) all.push_back(std::move(next));
        }
        return all;
    }

    /// Nothing if it is malformed.
    std::optional<CsvRow> first_row() {
        try {
            return row();
        } catch (const std::runtime_error&) {
            return {};
        }
    }

private:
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

    [[noreturn]] void fail(std::string_view cause) const { fail_at(path_, line_, cause); }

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
    const std::filesystem::path& path_;
    char separator_;
    int line_ = 1;
};

/// A title has no separator or the wrong one, so each line is tried as the header with each.
std::optional<char> separator_of_header(std::string_view text, const std::filesystem::path& path,
                                        const std::function<bool(const CsvRow&)>& is_header) {
    for (int line = 0; line < most_title_lines && !text.empty(); ++line) {
        for (const char separator : usual_separators) {
            const std::optional<CsvRow> row = Parser(text, path, separator).first_row();
            if (row && is_header(*row)) return separator;
        }
        text.remove_prefix(std::min(text.find_first_not_of("\r\n", text.find_first_of("\r\n")), text.size()));
    }
    return {};
}

/// A column's name without what does not count.
std::string key_of(std::string_view name) {
    std::string key;
    while (!name.empty()) {
        const bool is_no_break_space = name.starts_with("\u00A0");
        if (!is_no_break_space && name.find_first_of(" \t\r\n-_") != 0)
            key += static_cast<char>(std::tolower(static_cast<unsigned char>(name.front())));
        name.remove_prefix(is_no_break_space ? 2 : 1);
    }
    return key;
}

}  // namespace

const std::string& CsvRow::field(std::size_t column) const {
    static const std::string empty;
    return column < fields.size() ? fields[column] : empty;
}

std::size_t CsvRow::width() const {
    return fields.rend() - std::ranges::find_if_not(fields.rbegin(), fields.rend(), &std::string::empty);
}

std::size_t CsvRow::filled() const { return fields.size() - std::ranges::count_if(fields, &std::string::empty); }

std::vector<CsvRow> read_csv(const std::filesystem::path& path) {
    return read_csv_table(path, [](const CsvRow&) { return false; }).rows;
}

std::vector<std::size_t> columns_called(const CsvRow& header, std::span<const std::string_view> names) {
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < header.fields.size(); ++i) {
        if (std::ranges::count(names, key_of(header.fields[i]), key_of) > 0) columns.push_back(i);
    }
    return columns;
}

std::optional<std::size_t> CsvTable::column(std::span<const std::string_view> names) const {
    const std::vector<std::size_t> found = columns_called(*header, names);
    if (found.size() > 1) {
        refuse(*header, fmt::format("the columns `{}` and `{}` could each be the `{}`; give only one that name",
                                    header->fields[found[0]], header->fields[found[1]], names.front()));
    }
    return found.empty() ? std::nullopt : std::optional(found.front());
}

void CsvTable::check_width(const CsvRow& row) const {
    // Among three columns or more, even an empty field too many may be the last column's, pushed along.
    const bool is_pushed = header->width() > 2 && row.fields.size() > header->fields.size();
    if (!is_pushed && row.width() <= header->width()) return;
    refuse(row, fmt::format("it has {} fields, and the header names {}; put quotes round a value that has a comma",
                            is_pushed ? row.fields.size() : row.width(), header->width()));
}

void CsvTable::refuse(const CsvRow& row, std::string_view cause) const { fail_at(path, row.line, cause); }

CsvTable read_csv_table(const std::filesystem::path& path, const std::function<bool(const CsvRow&)>& is_header) {
    std::string text = read_text(path, max_csv_bytes);
    std::optional<char> separator = take_declared_separator(text);
    if (!separator) separator = separator_of_header(text, path, is_header);
    CsvTable table{.path = path, .rows = Parser(text, path, separator.value_or(separator_of(text))).rows()};

    const auto top_end = std::ranges::upper_bound(table.rows, most_title_lines, {}, &CsvRow::line);
    if (const auto header = std::find_if(table.rows.begin(), top_end, is_header); header != top_end) {
        table.titles.assign(table.rows.begin(), header);
        table.header = *header;
        table.rows.erase(table.rows.begin(), header + 1);
    }
    return table;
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
