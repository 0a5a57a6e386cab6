#pragma once

#include <string>
#include <string_view>

namespace unshimmer::files {

/// A person's name in the one spelling by which it is kept and compared, whichever system wrote it: valid UTF-8, with
/// composed accents (Unicode's NFC), plain spaces for no-break ones, and no space at either end.
std::string normal_name(std::string_view name);

}  // namespace unshimmer::files
