#pragma once

#include <functional>
#include <unshimmer/call.hpp>

#include "lib/pairs/labels.hpp"
#include "lib/pairs/reading.hpp"

/// The one pass over a training's pictures, before its first step.
namespace unshimmer::pairs {

/// What to do with a picture that has been examined.
using Keep = std::function<void()>;

/// Calls `examine` for each number below `count`, on many threads, and what it returns in order, on this one. A picture
/// that makes it throw is reported as damaged, and passed over. It ends early if the run is stopping. Of many
/// pictures, it tells the user as each tenth is done.
void survey(std::size_t count, const std::function<Keep(std::size_t)>& examine, Call& call);

/// Those of the photographs that can be read, each kept if the memory has room.
std::vector<Photograph> loaded(const std::vector<Photograph>& listed, Memory& memory, Call& call);

}  // namespace unshimmer::pairs
