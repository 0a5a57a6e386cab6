#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace unshimmer::files {

struct CsvRow {
    int line = 0;  ///< where the row starts, from 1
    std::vector<std::string> fields;

    bool operator==(const CsvRow&) const = default;
};

/// Reads RFC 4180 as spreadsheets and people write it: a byte-order mark, any line ending, blank rows and spaces round
/// fields change nothing, and the separator is the first row's comma, semicolon or tab.
std::vector<CsvRow> read_csv(const std::filesystem::path& path);

/// One row with its newline, quoted where needed. Text that a spreadsheet would run as a formula gains a leading
/// apostrophe, which `read_csv` takes off again.
std::string csv_row(const std::vector<std::string>& fields);

}  // namespace unshimmer::files
