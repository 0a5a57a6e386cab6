#pragma once

#include <algorithm>
#include <unshimmer/call.hpp>
#include <unshimmer/declare.hpp>

#include "lib/network/run/backend.hpp"
#include "lib/network/run/watch.hpp"
#include "lib/network/store/catalogue.hpp"

namespace unshimmer::network {

/// Every node's `precision` parameter.
struct Precision : Param<std::string> {
    Precision()
        : Param("precision", "auto", one_of("auto", "bf16", "int8", "fp32", "portable"),
                "the networks' arithmetic: auto is bf16 on a processor that has it, fp16 on a GPU, and otherwise int8, "
                "which is fp32 for weights with no ranges; portable is fp32 on OpenCV's own, slower back end") {}
};

/// The back end for a node's `precision` on the run's device. On a GPU the node also gets threads of its own, which
/// prepare one `batch` of calls for each stream while another is under way. A node calls this in `setup`.
inline Backend backend_for(Call& call, std::string_view precision, int batch = 1) {
    if (!call.on_device()) return backend_for(precision);
    const Backend backend = backend_for(precision, Gpu{call.device(), call.streams()});
    if (backend.on_gpu()) call.block(call.streams() * std::max(2 * batch, 4));
    return backend;
}

/// The file of a model that no back end of ours runs. It is recorded in the run's report.
inline std::filesystem::path noted_model(Call& call, const std::string& model) {
    std::filesystem::path file = find_model(model);
    call.note("model", Value::record({{"path", file.string()}}));
    return file;
}

/// Records in the run's report a model, by its name or its path, and how it is run.
inline void note_model(Call& call, const std::string& model, Backend backend) {
    call.note("model", Value::record({{"path", find_model(model).string()}, {"backend", to_string(backend)}}));
}

/// The same for a model that may be a user's, with a warning if the GPU or OpenCV could not run it.
inline void note_model(Call& call, const std::string& model, Backend asked, Backend used) {
    if (asked.on_gpu() && !used.on_gpu()) {
        call.warn(model + ": runs on the processor, because the GPU fails on it or gives other results");
    } else if (asked == Backend::opencv && used != asked) {
        call.warn(model + ": runs on OpenVINO, because OpenCV's own back end fails on it or gives other results");
    }
    note_model(call, model, used);
}

/// Puts the passes that a call asks of a GPU in the run's trace, for as long as the result lives.
[[nodiscard]] inline PassWatch trace_passes(Call& call) {
    return PassWatch([&call](const PassTime& time) {
        call.trace("network stream " + std::to_string(time.stream), time.start, time.end);
    });
}

}  // namespace unshimmer::network
