#include "lib/recognise/evaluate/pairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>
#include <stdexcept>

#include "lib/files/file.hpp"
#include "lib/recognise/gallery/index.hpp"

namespace unshimmer::recognise {

namespace {

bool is_number(const std::string& word) {
    return std::ranges::all_of(word, [](char c) { return c >= '0' && c <= '9'; });
}

std::string stem(const std::string& name, const std::string& number) { return fmt::format("{}_{:0>4}", name, number); }

/// A line's words, up to any that starts a comment.
std::vector<std::string> words_of(const std::string& line) {
    std::istringstream stream(line);
    std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
    words.erase(std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('#'); }),
                words.end());
    return words;
}

}  // namespace

std::vector<Pair> read_pairs(const std::filesystem::path& path) {
    std::string whole = files::read_text(path, 1 << 28);
    if (whole.find('\n') == std::string::npos) std::ranges::replace(whole, '\r', '\n');
    std::istringstream text(whole);
    std::vector<Pair> pairs;
    int number = 0;
    for (std::string line; std::getline(text, line);) {
        ++number;
        const std::vector<std::string> words = words_of(line);
        const bool is_counts = pairs.empty() && words.size() <= 2 && std::ranges::all_of(words, is_number);
        if (words.empty() || is_counts) continue;
        if (words.size() == 3 && is_number(words[1]) && is_number(words[2])) {
            pairs.push_back({stem(words[0], words[1]), stem(words[0], words[2]), true, number});
        } else if (words.size() == 4 && is_number(words[1]) && is_number(words[3])) {
            pairs.push_back({stem(words[0], words[1]), stem(words[2], words[3]), words[0] == words[2], number});
        } else {
            throw std::runtime_error(
                fmt::format("{}: line {}: expected `NAME 1 2` for one person, or "
                            "`NAME 1 OTHER 2` for two",
                            path.string(), number));
        }
    }
    if (pairs.empty()) throw std::runtime_error(fmt::format("{}: lists no pairs", path.string()));
    return pairs;
}

std::vector<Pair> scored(std::vector<Pair> pairs, const Gallery& gallery, Faces faces) {
    std::map<std::string, const Signature*> by_stem;
    for (const Entry& entry : gallery.entries) by_stem[stem_of(entry.file)] = &entry.face(faces);
    for (Pair& pair : pairs) {
        const Signature* first = by_stem[pair.first];
        const Signature* second = by_stem[pair.second];
        if (first != nullptr && second != nullptr) pair.score = score(*first, *second);
    }
    return pairs;
}

PairAccuracy best_accuracy(std::span<const Pair> pairs) {
    std::vector<std::pair<float, bool>> scored;
    for (const Pair& pair : pairs) {
        if (pair.score) scored.emplace_back(*pair.score, pair.same_person);
    }
    std::ranges::sort(scored);

    // Start with every pair accepted, and raise the threshold past one score at a time.
    std::ptrdiff_t right = std::ranges::count(scored, true, &std::pair<float, bool>::second);
    std::ptrdiff_t most_right = right;
    float threshold = -1;
    for (std::size_t i = 0; i < scored.size(); ++i) {
        right += scored[i].second ? -1 : 1;
        const float next = i + 1 < scored.size() ? scored[i + 1].first : scored[i].first + 0.01F;
        if (next > scored[i].first && right > most_right) {
            most_right = right;
            threshold = (scored[i].first + next) / 2;
        }
    }
    return {rate_of(most_right, pairs.size()), threshold};
}

Rate true_accept_rate(std::span<const Pair> pairs, double false_accept_rate) {
    std::vector<float> genuine;
    std::vector<float> impostor;
    for (const Pair& pair : pairs) {
        if (pair.score) (pair.same_person ? genuine : impostor).push_back(*pair.score);
    }
    return rate_at(genuine, std::ranges::count_if(pairs, &Pair::same_person), impostor, false_accept_rate,
                   impostor.size());
}

}  // namespace unshimmer::recognise
