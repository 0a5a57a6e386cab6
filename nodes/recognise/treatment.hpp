#pragma once

#include <string>
#include <unshimmer/value.hpp>

namespace unshimmer::recognise {

/// What was done to a crop after it was cut out, such as "fuse, deconvolve amount=2 fused_only=true", from
/// `Call::lineage`. It leaves out the settings that change only how many frames there are, or what else is given.
std::string treatment_of(const Value& lineage);

}  // namespace unshimmer::recognise
