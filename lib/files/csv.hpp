#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace unshimmer::files {

struct CsvRow {
    int line = 0;  ///< where the row starts, from 1
    std::vector<std::string> fields;

    /// Empty beyond the row's end.
    const std::string& field(std::size_t column) const;

    std::size_t width() const;   ///< up to its last field that is not empty
    std::size_t filled() const;  ///< how many fields are not empty

    bool operator==(const CsvRow&) const = default;
};

/// Reads RFC 4180 as spreadsheets and people write it: a byte-order mark, any line ending, blank rows and spaces round
/// fields change nothing, and the separator is that of a `sep=` line, or else the first row's comma, semicolon or tab.
std::vector<CsvRow> read_csv(const std::filesystem::path& path);

/// The columns to which a header gives one of these names. Capitals, spaces, hyphens and underscores do not count.
std::vector<std::size_t> columns_called(const CsvRow& header, std::span<const std::string_view> names);

/// A CSV file that people may have edited, whose columns are known by name.
struct CsvTable {
    std::filesystem::path path;
    std::vector<CsvRow> titles;  ///< what stands above the header
    std::optional<CsvRow> header;
    std::vector<CsvRow> rows;

    /// The column that has one of these names. Throws if several have. This and `check_width` need a header.
    std::optional<std::size_t> column(std::span<const std::string_view> names) const;

    /// Throws if a row is wider than the header, as when a separator within a value has shifted the rest.
    void check_width(const CsvRow& row) const;

    /// Throws, with the file and the line.
    [[noreturn]] void refuse(const CsvRow& row, std::string_view cause) const;
};

/// Reads as `read_csv` does. The header is the first row near the top that `is_header` accepts, if there is one, and
/// the separator is the one with which it does.
CsvTable read_csv_table(const std::filesystem::path& path, const std::function<bool(const CsvRow&)>& is_header);

/// One row with its newline, quoted where needed. Text that a spreadsheet would run as a formula gains a leading
/// apostrophe, which `read_csv` takes off again.
std::string csv_row(const std::vector<std::string>& fields);

}  // namespace unshimmer::files
