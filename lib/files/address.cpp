#include "lib/files/address.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "lib/files/file.hpp"

namespace unshimmer::files {
namespace {

constexpr std::string_view scheme_end = "://";
constexpr auto npos = std::string_view::npos;

/// Secrets go by any name, so it is the others that are listed: those that tell one of a camera's streams from another.
constexpr std::string_view harmless_names[]{"action",  "camera",  "channel",    "codec",     "fps",      "latency",
                                            "listen",  "mode",    "profile",    "localaddr", "pkt_size", "stream",
                                            "subtype", "timeout", "resolution", "videocodec"};

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
    return lower;
}

bool is_harmless(std::string_view name) { return std::ranges::count(harmless_names, lower_case(name)) > 0; }

/// How much of what follows the scheme is a user and a password. One that was typed unescaped may hold any character.
std::size_t user_info_size(std::string_view rest) {
    const bool may_have_one = rest.substr(0, rest.find_first_of("/?#")).find_first_of(":@") != npos;
    return may_have_one && rest.rfind('@') != npos ? rest.rfind('@') : 0;
}

/// Where the secret starts in "name=value", or in a part of a query that has no name.
std::size_t secret_in(std::string_view part, bool is_in_query) {
    const std::size_t equals = part.find('=');
    if (equals == npos) return is_in_query && !is_harmless(part) ? 0 : part.size();
    const std::string_view name = part.substr(0, equals), value = part.substr(equals + 1);
    if (is_in_query && value.find_first_not_of('=') == npos) return 0;  // a token in base64
    return is_harmless(name.substr(name.rfind('/') + 1)) && value.find('=') == npos ? part.size() : equals + 1;
}

}  // namespace

std::string scheme_of(std::string_view text) {
    const std::string_view scheme = text.substr(0, text.find(scheme_end));
    const auto belongs = [](unsigned char c) { return std::isalnum(c) || c == '+'; };
    return scheme.size() < text.size() && std::ranges::all_of(scheme, belongs) ? lower_case(scheme) : "";
}

bool is_stream(const std::filesystem::path& path) {
    if (is_standard_stream(path) || is_address(path.native())) return true;
    std::error_code unreachable;
    const std::filesystem::file_status status = std::filesystem::status(path, unreachable);
    return is_fifo(status) || is_character_file(status);
}

std::string without_secrets(std::string_view text) {
    if (text.find(scheme_end) == npos) return std::string(text);
    const std::string_view rest = text.substr(text.find(scheme_end) + scheme_end.size());
    std::vector<bool> hidden(rest.size());
    const auto hide = [&](std::size_t from, std::size_t to) {
        for (std::size_t i = from; i < to; ++i) hidden[i] = true;
    };
    hide(0, user_info_size(rest));
    // Some cameras take "user=U&password=P" as their path, with no question mark.
    for (std::size_t start = 0, end = 0; start < rest.size(); start = end + 1) {
        end = std::min(rest.find_first_of("?&", start), rest.size());
        hide(start + secret_in(rest.substr(start, end - start), start > 0), end);
    }

    std::string shown(text.substr(0, text.size() - rest.size()));
    for (std::size_t i = 0; i < rest.size(); ++i) {
        if (!hidden[i]) {
            shown += rest[i];
        } else if (i == 0 || !hidden[i - 1]) {
            shown += "***";
        }
    }
    return shown;
}

}  // namespace unshimmer::files
