#pragma once

#include "lib/recognise/describe/dlib_resnet.hpp"

/// Our own recogniser: dlib's convolutions under a wider head, taught to give for a spoiled face what a teacher gives
/// for the sharp one. It learns by least squares, so the less it can tell of a face, the shorter its descriptor is.
namespace unshimmer::recognise {

inline constexpr int student_length = 192;
inline constexpr auto student_mark = "describe.0.weight";  ///< a tensor that only this network has

/// A tensor of one number. Unless that is 0, dlib's own descriptor, times it, follows the network's.
inline constexpr auto dlib_weight_name = "join.dlib";

inline network::Term student_descriptor(const Trunk& trunk) {
    const network::Term &fine = trunk.maps.at(3), &coarse = trunk.maps.at(4);
    const network::Term both = convolution(fine, "describe.0", student_length, {fine.side(2), 1, 0}) +
                               convolution(mean(coarse, {2, 3}), "describe.1", student_length, {1});
    return reshape(both, {both.side(0), student_length});
}

/// From `batch` chips, fed as dlib's are, to a descriptor of each.
inline network::Graph student_graph(int batch) {
    const Trunk trunk(batch);
    return {{trunk.chips}, {{"embedding", student_descriptor(trunk)}}};
}

}  // namespace unshimmer::recognise
