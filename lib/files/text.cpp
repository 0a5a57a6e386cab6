#include "lib/files/text.hpp"

#include <fmt/format.h>

#include <boost/nowide/utf/utf.hpp>

namespace unshimmer::files {

namespace {

namespace utf = boost::nowide::utf;

bool steers_terminals(utf::code_point c) {
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

std::string escape_of(utf::code_point c) {
    if (c == '\n') return "\\n";
    if (c == '\t') return "\\t";
    return c < 0x80 ? fmt::format("\\x{:02x}", c) : fmt::format("\\u{:04x}", c);
}

std::string escaped(std::string_view text, bool (*needs_escape)(utf::code_point)) {
    std::string result;
    for (auto next = text.begin(); next != text.end();) {
        const auto start = next;
        const utf::code_point c = utf::utf_traits<char>::decode(next, text.end());
        if (c == utf::illegal || c == utf::incomplete) {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
            next = start + 1;
        } else if (needs_escape(c)) {
            result += escape_of(c);
        } else {
            result.append(start, next);
        }
    }
    return result;
}

}  // namespace

bool is_utf8(std::string_view text) { return as_utf8(text) == text; }

std::string as_utf8(std::string_view text) {
    return escaped(text, [](utf::code_point) { return false; });
}

std::string printable(std::string_view text) { return escaped(text, steers_terminals); }

}  // namespace unshimmer::files
