#include "nodes/recognise/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace unshimmer::recognise {

// Blurs add in quadrature. Keeping some of the sharp descriptor always scores better than keeping none.
float softened_share(float sharper_blur, float worse_blur) {
    constexpr float full_blur = 0.07F;
    constexpr float most = 0.6F;
    return std::min(std::sqrt(std::max(0.0F, worse_blur * worse_blur - sharper_blur * sharper_blur)) / full_blur, most);
}

void check_recogniser(const std::string& file, const Recogniser& maker, const Recogniser& wanted) {
    if (maker.fingerprint == wanted.fingerprint) return;
    throw std::runtime_error(
        fmt::format("{}: was made with the recogniser {} ({:.12}), and this run uses {} ({:.12}); "
                    "name the same --recogniser, or make the file again",
                    file, maker.name, maker.fingerprint, wanted.name, wanted.fingerprint));
}

}  // namespace unshimmer::recognise
