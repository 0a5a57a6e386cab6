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
    std::vector<float> softened;    ///< the same for a blurred copy, which stands in for it against a blurred face
    float blur = 0;                 ///< see `estimate_blur`

    bool operator==(const Signature&) const = default;
};

/// The deviation of the Gaussian behind `softened`, in eye distances. Stored signatures depend on it.
inline constexpr double softening = 0.095;

/// How far to move the sharper face's descriptor towards `softened`, from 0 to 1, to compare it with a worse face.
float softened_share(float sharper_blur, float worse_blur);

/// Throws unless `file`, which `maker` made, can be used with `wanted`.
void check_recogniser(const std::string& file, const Recogniser& maker, const Recogniser& wanted);

}  // namespace unshimmer::recognise
