#pragma once

#include <unshimmer/value.hpp>

/// A look is a copy of a track's latest faces, as a short track of its own. So any method makes a still of it.
namespace unshimmer {

inline bool is_look(const Face& face) { return face.has("look_at"); }

/// Its number is negative, and so no real track's.
inline Face as_look(const Face& face, bool last) {
    return face.with({{"look_at", face["track"]}, {"track", -1 - face.get<int>("track")}, {"last", last}});
}

/// A look's still, under the number of the track that it shows.
inline Face from_look(const Face& still) { return still.with({{"track", still["look_at"]}, {"last", false}}); }

}  // namespace unshimmer
