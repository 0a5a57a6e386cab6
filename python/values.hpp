#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <unshimmer/engine.hpp>

/// Between Python's objects and the engine's values. Text is encoded as file names are, so that any path survives.
namespace unshimmer::python {

namespace nb = nanobind;

/// Height, width and channels.
using Pixels = nb::ndarray<nb::ro, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

std::string to_text(const nb::str& text);

/// From a bool, a str or a list of those.
Value to_setting(nb::handle object);

/// With `borrow`, the tensor shares the pixels, which must outlast it and stay as they are. Otherwise it has a copy.
Value to_tensor(const Pixels& pixels, bool borrow);

/// What `json.loads` would make of a value, but that a tensor is a read-only array. The array shares the tensor's
/// elements, and keeps `lender` alive, as they may be borrowed from it.
nb::object to_python(const Value& value, nb::handle lender);

}  // namespace unshimmer::python
