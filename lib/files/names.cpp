#include "lib/files/names.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <boost/algorithm/string/replace.hpp>
#include <stdexcept>

#include "lib/files/text.hpp"

namespace unshimmer::files {

std::string normal_name(std::string_view name) {
    std::string normal;
    icu::StringByteSink sink(&normal);
    UErrorCode status = U_ZERO_ERROR;
    if (const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status))
        nfc->normalizeUTF8(0, as_utf8(name), sink, nullptr, status);
    if (U_FAILURE(status)) throw std::runtime_error(printable(name) + ": cannot spell it: " + u_errorName(status));

    boost::replace_all(normal, "\u00A0", " ");
    normal.erase(normal.find_last_not_of(' ') + 1);
    normal.erase(0, normal.find_first_not_of(' '));
    return normal;
}

}  // namespace unshimmer::files
