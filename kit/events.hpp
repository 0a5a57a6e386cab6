#pragma once

#include <unshimmer/call.hpp>

namespace unshimmer {

/// Tells whoever listens to the run that something has happened. `fields` is a record of plain data, to which the
/// engine adds the clip's `file`.
inline void announce(Call& call, const char* event, const Value& fields = {}) {
    call.note("event", Value::record({{"event", event}}).with(fields.fields()));
}

}  // namespace unshimmer
