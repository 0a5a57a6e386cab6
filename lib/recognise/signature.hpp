#pragma once

#include <opencv2/core/mat.hpp>
#include <span>
#include <string>
#include <vector>

namespace unshimmer::recognise {

/// Which network, fed in which way, made a signature. Only signatures with one fingerprint can be compared.
struct Recogniser {
    std::string name;  ///< in the catalogue, or else where its file was; that may have moved since
    std::string fingerprint;
};

/// What is kept of a face in order to recognise it.
struct Signature {
    std::vector<float> descriptor;  ///< what the recogniser makes of the face
    float blur = 0;                 ///< see `estimate_blur`
    std::string treatment;          ///< see `treatment_of`; empty for a face as it was filmed

    bool operator==(const Signature&) const = default;
};

/// The descriptor as a row of unit length.
cv::Mat direction_of(const Signature& face);

/// The cosine between two faces' descriptors.
float score(const Signature& a, const Signature& b);

/// Throws unless the descriptor has this many values.
void check_length(const Signature& face, std::size_t length);

/// One signature from several of one person. A face counts for more the less it is blurred, and the longer its
/// descriptor is: ours and ArcFace's kind give short ones for faces that they can tell little of.
Signature combined(std::span<const Signature> faces);

/// Throws unless `file`, which `maker` made, can be used with `wanted`.
void check_recogniser(const std::string& file, const Recogniser& maker, const Recogniser& wanted);

}  // namespace unshimmer::recognise
