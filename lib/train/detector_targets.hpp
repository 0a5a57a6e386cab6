#pragma once

/// The columns of what one cell of the detector should give. Lengths are in strides, and places are measured from
/// (column, row) * stride. Those before `face_size` are in the order of the detector's channels after its logit.
namespace unshimmer::train::target {

inline constexpr int centre = 0;             ///< x and y
inline constexpr int log_size = centre + 2;  ///< of the width and the height
inline constexpr int landmarks = log_size + 2;
inline constexpr int face_size = landmarks + 10;
inline constexpr int verdict = face_size + 1;  ///< 1 for a face, 0 for none, and -1 if the cell is not judged
inline constexpr int landmarks_known = verdict + 1;
inline constexpr int columns = landmarks_known + 1;

}  // namespace unshimmer::train::target
