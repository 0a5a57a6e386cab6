#pragma once

#include <string>
#include <vector>

namespace unshimmer::recognise {

/// Which network, fed in which way, made a signature. Only signatures with one fingerprint can be compared.
struct Recogniser {
    std::string name;  ///< for messages: a model file may be renamed
    std::string fingerprint;
};

/// What is kept of a face in order to recognise it.
struct Signature {
    std::vector<float> descriptor;  ///< what the recogniser makes of the face
    float blur = 0;                 ///< see `estimate_blur`

    bool operator==(const Signature&) const = default;
};

/// Throws unless `file`, which `maker` made, can be used with `wanted`.
void check_recogniser(const std::string& file, const Recogniser& maker, const Recogniser& wanted);

}  // namespace unshimmer::recognise
