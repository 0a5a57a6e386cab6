#include "lib/recognise/gallery/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <stdexcept>

#include "lib/files/csv.hpp"
#include "lib/files/npy.hpp"
#include "lib/files/order.hpp"
#include "lib/recognise/evaluate/score_files.hpp"

namespace unshimmer::recognise {

namespace {

namespace fs = std::filesystem;
using Fields = std::vector<std::string>;

/// Makes sure that each input belongs to one part.
class Owners {
public:
    void claim(const std::string& input, const fs::path& part) {
        const fs::path* owner = owners_.try_emplace(input, &part).first->second;
        if (owner == &part) return;
        throw std::runtime_error(fmt::format("{}: holds {}, and so does {}; merge each shard of one job once",
                                             part.string(), input, owner->string()));
    }

private:
    std::map<std::string, const fs::path*> owners_;
};

/// A row for each probe, and a column for each person.
std::string array_of(const std::vector<Fields>& rows, const fs::path& output) {
    constexpr std::size_t person = 2, score = 4;
    std::size_t people = 0;
    while (people < rows.size() && (people == 0 || rows[people][person] != rows[0][person])) ++people;
    std::vector<float> scores(rows.size(), NAN);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const std::string& text = rows[i][score];
        const bool is_number = text.empty() || std::from_chars(text.data(), text.data() + text.size(), scores[i]).ptr ==
                                                   text.data() + text.size();
        if (!is_number || rows.size() % people != 0 || rows[i][person] != rows[i % people][person]) {
            throw std::runtime_error(
                fmt::format("{}: the scores of {} are not one number for each person of the "
                            "same gallery",
                            output.string(), rows[i][0]));
        }
    }
    return files::to_npy(scores, {people == 0 ? 0 : rows.size() / people, people});
}

}  // namespace

Gallery merge_galleries(const std::vector<fs::path>& parts) {
    Gallery all;
    Owners owners;
    for (const fs::path& path : parts) {
        Gallery part = read_gallery(path);
        if (all.entries.empty()) all.recogniser = part.recogniser;
        if (!part.entries.empty()) check_recogniser(path, part.recogniser, all.recogniser);
        for (const Entry& entry : part.entries) owners.claim(entry.file, path);
        for (const Miss& miss : part.misses) owners.claim(miss.file, path);
        std::ranges::move(part.entries, std::back_inserter(all.entries));
        std::ranges::move(part.misses, std::back_inserter(all.misses));
    }
    sort_by_file(all);
    return all;
}

std::string merge_scores(const std::vector<fs::path>& parts, const fs::path& output) {
    Fields header;
    std::vector<Fields> rows;
    Owners owners;
    for (const fs::path& path : parts) {
        if (path.extension() == ".npy") {
            throw std::runtime_error(path.string() +
                                     ": an array does not say which input each row is of; have the "
                                     "shards write CSV, and merge those into a .npy file");
        }
        std::vector<files::CsvRow> part = files::read_csv(path);
        if (header.empty() && !part.empty()) header = part.front().fields;
        for (std::size_t i = 0; i < part.size(); ++i) {
            if (i == 0 ? part[i].fields != header : part[i].fields.size() != header.size()) {
                throw std::runtime_error(fmt::format("{}, line {}: expected the columns {}", path.string(),
                                                     part[i].line, fmt::join(header, ", ")));
            }
            if (i == 0) continue;
            owners.claim(part[i].fields.front(), path);
            rows.push_back(std::move(part[i].fields));
        }
    }
    std::ranges::stable_sort(
        rows, [](const Fields& a, const Fields& b) { return a[0] != b[0] && files::listed_before(a[0], b[0]); });
    if (output.extension() == ".npy") {
        if (header == search_columns()) return array_of(rows, output);
        throw std::runtime_error(output.string() +
                                 ": only the scores of `evaluate --gallery` merge into an array; write CSV");
    }
    std::string text = files::csv_row(header);
    for (const Fields& row : rows) text += files::csv_row(row);
    return text;
}

}  // namespace unshimmer::recognise
