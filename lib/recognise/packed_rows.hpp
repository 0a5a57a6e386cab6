#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lib/recognise/signature.hpp"

namespace unshimmer::recognise {

/// The directions of many descriptors, at a byte for each value. A search of many is bound by how fast memory is read.
struct PackedRows {
    PackedRows() = default;
    explicit PackedRows(std::span<const Signature* const> faces);

    /// Each row's score against a face, to within `error`. Throws if its descriptor has another length.
    std::vector<float> scores(const Signature& face) const;

    std::vector<float> centre;  ///< a row is this, plus its values times its scale
    std::vector<float> scales;
    std::vector<std::int8_t> values;
    float error = 0;
};

}  // namespace unshimmer::recognise
