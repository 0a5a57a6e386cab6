#include "lib/files/list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <stdexcept>

#include "lib/files/address.hpp"
#include "lib/files/csv.hpp"
#include "lib/files/names.hpp"
#include "lib/files/text.hpp"

namespace unshimmer::files {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view path_names[]{"path", "file", "filename", "photo", "picture", "image", "clip", "video"};
constexpr std::string_view subject_names[]{"subject", "person", "name"};

bool is_there(const fs::path& path) {
    std::error_code unreachable;
    return fs::exists(path, unreachable);
}

/// Where a path that is typed in a list leads. Backslashes separate folders, unless a file has them in its name.
fs::path listed_path(const fs::path& list, std::string typed) {
    const fs::path folder = (typed == "-" ? fs::absolute(list) : list).parent_path();
    if (!is_there(folder / typed)) std::ranges::replace(typed, '\\', '/');
    return folder / typed;
}

bool leads_somewhere(const fs::path& list, const std::string& typed) {
    return !typed.empty() && is_there(listed_path(list, typed));
}

/// `fnmatch` recurses on each character, so a text longer than any path is not tried.
bool matches(const std::string& text, const char* pattern) {
    return text.size() < PATH_MAX && fnmatch(pattern, text.c_str(), FNM_EXTMATCH) == 0;
}

/// Whether a text is a path: it leads somewhere, or ends in an extension such as .png or .3gp.
bool is_path(const fs::path& list, const std::string& typed) {
    return leads_somewhere(list, typed) ||
           matches(typed, "*.?([0-9])[[:alpha:]][[:alnum:]]?([[:alnum:]])?([[:alnum:]])");
}

/// `clip,Ann` is no header if there is a folder called `clip`.
bool is_header(const fs::path& list, const CsvRow& row) {
    const auto is_file = [&](const std::string& field) { return leads_somewhere(list, field); };
    return !columns_called(row, path_names).empty() &&
           (!columns_called(row, subject_names).empty() || std::ranges::none_of(row.fields, is_file));
}

class ListReader {
public:
    explicit ListReader(const fs::path& list)
        : table_(read_csv_table(list, [&](const CsvRow& row) { return is_header(list, row); })) {
        if (table_.header) find_columns(*table_.header);
    }

    std::vector<ListedPath> rows() const {
        std::vector<ListedPath> listed;
        for (const CsvRow& row : table_.rows) {
            if (is_comment(row)) continue;
            if (table_.header) {
                table_.check_width(row);
            } else {
                check_without_header(row, listed.empty());
            }
            listed.push_back({row.line, path_in(row), subject_in(row)});
        }
        return listed;
    }

private:
    /// The first of the names is the column's own, and settles it. The others serve if only one of them is there.
    std::optional<std::size_t> column(std::span<const std::string_view> names) const {
        const std::optional<std::size_t> own = table_.column(names.first(1));
        return own ? own : table_.column(names);
    }

    void find_columns(const CsvRow& header) {
        path_ = column(path_names).value();
        subject_ = column(subject_names);
        if (!subject_ && header.filled() > 1) {
            table_.refuse(header, fmt::format("no column is called `{}`, so it is not known which of `{}` names the "
                                              "people; call that one `subject`, or add an empty column of that name",
                                              fmt::join(subject_names, "` or `"), fmt::join(header.fields, "`, `")));
        }
        for (const CsvRow& row : table_.titles) {
            if (row.fields[0].starts_with('#') || !is_path(table_.path, row.field(path_))) continue;
            table_.refuse(row, fmt::format("`{}` is above the header, which is on line {}; move the header to the top",
                                           row.field(path_), header.line));
        }
    }

    bool is_comment(const CsvRow& row) const {
        const std::string& first = row.fields[0];
        if (!first.starts_with('#')) return false;
        check_not_spoiled(row, first);
        if (path_ == 0) return !leads_somewhere(table_.path, first);
        if (is_path(table_.path, row.field(path_)))
            table_.refuse(row, fmt::format("`{}` may start a comment or be a value; delete the row or the #", first));
        return true;
    }

    void check_without_header(const CsvRow& row, bool is_first) const {
        if (is_first && !is_path(table_.path, row.fields[0])) {
            table_.refuse(row, fmt::format("`{}` is no file, and no column is called `path`; start the list with a "
                                           "header such as path,subject",
                                           row.fields[0]));
        }
        if (row.width() > 2) {
            table_.refuse(row, fmt::format("it has {} fields, and a list with no header has only path,subject; put "
                                           "quotes round a name that has a comma, or add a header",
                                           row.width()));
        }
    }

    /// A spreadsheet saves a failed formula as its error, and rounds a long number so that several become one.
    void check_not_spoiled(const CsvRow& row, const std::string& field) const {
        if (matches(field, "#@(N/A|+([A-Z0/])[?!])") || matches(field, "[0-9]?([.,]+([0-9]))E[+]+([0-9])")) {
            table_.refuse(
                row, fmt::format("`{}` is a spreadsheet's error or rounded number; type the value as text", field));
        }
    }

    void check_encoding(const CsvRow& row, const std::string& field) const {
        if (!is_utf8(field)) table_.refuse(row, fmt::format("`{}` is not UTF-8; save the list as CSV UTF-8", field));
    }

    fs::path path_in(const CsvRow& row) const {
        const std::string& typed = row.field(path_);
        if (typed.empty()) table_.refuse(row, "it has no path; a row is path,subject");
        if (is_address(typed)) table_.refuse(row, "a list holds only files; give this address as the input: " + typed);
        if (!leads_somewhere(table_.path, typed)) check_encoding(row, typed);
        return listed_path(table_.path, typed);
    }

    std::string subject_in(const CsvRow& row) const {
        if (!subject_) return {};
        const std::string& typed = row.field(*subject_);
        check_encoding(row, typed);
        check_not_spoiled(row, typed);
        return normal_name(typed);
    }

    CsvTable table_;
    std::size_t path_ = 0;
    std::optional<std::size_t> subject_ = 1;
};

}  // namespace

bool is_list(const fs::path& path) {
    std::error_code unreachable;
    return strcasecmp(path.extension().c_str(), ".csv") == 0 && !fs::is_directory(path, unreachable);
}

std::vector<ListedPath> read_list(const fs::path& list) {
    std::vector<ListedPath> rows = ListReader(list).rows();
    if (rows.empty()) throw std::runtime_error(list.string() + ": lists no file; a row is path,subject");
    return rows;
}

}  // namespace unshimmer::files
