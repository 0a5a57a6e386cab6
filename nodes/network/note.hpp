#pragma once

#include <unshimmer/call.hpp>

#include "nodes/network/backend.hpp"
#include "nodes/network/catalogue.hpp"

namespace unshimmer::network {

/// Records in the run's report a model, by its name or its path, and how it is run. A node calls this in `setup`.
inline void note_model(Call& call, const std::string& model, Backend backend) {
    call.note("model", Value::record({{"path", find_model(model).string()}, {"backend", to_string(backend)}}));
}

}  // namespace unshimmer::network
