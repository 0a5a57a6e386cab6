#include "nodes/recognise/signature.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace unshimmer::recognise {

void check_recogniser(const std::string& file, const Recogniser& maker, const Recogniser& wanted) {
    if (maker.fingerprint == wanted.fingerprint) return;
    throw std::runtime_error(
        fmt::format("{}: was made with the recogniser {} ({:.12}), and this run uses {} ({:.12}); "
                    "name the same --recogniser, or make the file again",
                    file, maker.name, maker.fingerprint, wanted.name, wanted.fingerprint));
}

}  // namespace unshimmer::recognise
