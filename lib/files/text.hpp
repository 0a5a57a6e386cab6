#pragma once

#include <string>
#include <string_view>

namespace unshimmer::files {

bool is_utf8(std::string_view text);

/// The text with each byte that is not UTF-8 written out, as in `\xe9`. So texts that differ still do in JSON.
std::string as_utf8(std::string_view text);

/// The same, as one line that a terminal shows and does not obey: control characters, line breaks and marks that turn
/// the direction of writing are written out too, as in `\n`, `\x1b` and `\u202e`.
std::string printable(std::string_view text);

}  // namespace unshimmer::files
