#include "tests/support/mutation.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <string_view>

namespace unshimmer::test {
namespace {

using namespace std::string_view_literals;

constexpr std::array awkward{"0"sv,
                             "-1"sv,
                             "0.5"sv,
                             "1e308"sv,
                             "2147483647"sv,
                             "4294967297"sv,
                             "18446744073709551616"sv,
                             "null"sv,
                             "true"sv,
                             "[]"sv,
                             "{}"sv,
                             "[[0]]"sv,
                             R"("")"sv,
                             R"("$")"sv,
                             R"("!$")"sv,
                             R"(".")"sv,
                             R"("a.")"sv,
                             R"("/")"sv,
                             R"("{}")"sv,
                             R"("\u0000")"sv,
                             "\""sv,
                             "\xff\xff\xff\x7f"sv,
                             "\0\0\0\0"sv,
                             "\r"sv};

/// The quoted text, or the run of letters and digits, that is at or follows a place.
std::string_view word_at(std::string_view bytes, std::size_t place) {
    constexpr auto separators = " \t\r\n,;:[]{}";
    const std::size_t inside = std::min(bytes.find_first_not_of(separators, place), bytes.size());
    const std::size_t start = bytes.substr(0, inside).find_last_of(separators) + 1;
    return bytes.substr(start, bytes.find_first_of(separators, inside) - start);
}

void mutate(std::string& bytes, Random& random) {
    if (bytes.empty()) return;
    const std::size_t place = random() % bytes.size(), length = 1 + random() % 16;
    const std::string_view word = word_at(bytes, place);
    const auto replace_word = [&](std::string_view with) {
        bytes.replace(word.data() - bytes.data(), word.size(), std::string(with));
    };
    const std::uint64_t kind = random() % 12;
    if (kind < 4) return replace_word(awkward.at(random() % awkward.size()));
    if (kind < 8) return replace_word(word_at(bytes, random() % bytes.size()));
    if (kind == 8) bytes[place] = static_cast<char>(random());
    if (kind == 9) bytes.erase(place, length);
    if (kind == 10) bytes.insert(place, bytes.substr(place, length));
    if (kind == 11) bytes.resize(place);
}

}  // namespace

std::string mutated(std::string bytes, Random& random) {
    for (std::uint64_t left = 1 + random() % 3; left > 0; --left) mutate(bytes, random);
    return bytes;
}

Survey survey(const std::string& file_name, const std::function<void(Random&)>& attempt, int count) {
    if (const char* wanted = std::getenv("UNSHIMMER_MUTATIONS")) count = std::stoi(wanted);
    Survey found;
    for (int seed = 0; seed < count; ++seed) {
        Random random(seed);
        try {
            attempt(random);
            ++found.accepted;
        } catch (const std::exception& error) {
            ++found.refused;
            if (found.first_unnamed.empty() && std::string_view(error.what()).find(file_name) == std::string::npos) {
                found.first_unnamed = fmt::format("seed {}: {}", seed, error.what());
            }
        }
    }
    return found;
}

}  // namespace unshimmer::test
