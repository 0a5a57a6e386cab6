#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "device/cuda.hpp"
#include "graph/run/executor.hpp"
#include "lib/network/run/backend.hpp"

namespace unshimmer::cli {
namespace {

Value text_or_nothing(const std::string& text) { return text.empty() ? Value() : Value(text); }

int devices(const Arguments& arguments) {
    const auto [gpus, why_none] = device::find_gpus();
    const std::string runtime = device::cuda_version();
    const int cores = graph::available_cores();
    const std::string_view backend = to_string(network::backend_for("auto"));

    std::vector<Value> records{Value::record({{"device", "cpu"}, {"cores", cores}, {"backend", backend}})};
    std::string text = fmt::format("{:<8}{}; networks run on {}\n", "cpu", counted(cores, "core"), backend);
    for (const device::Gpu& gpu : gpus) {
        const std::string name = fmt::format("cuda:{}", gpu.index);
        const std::string capability = fmt::format("{}.{}", gpu.major, gpu.minor);
        records.push_back(Value::record(
            {{"device", name}, {"name", gpu.name}, {"memory_bytes", gpu.memory_bytes}, {"capability", capability}}));
        text += fmt::format("{:<8}{}, {} MiB, compute capability {}\n", name, gpu.name, gpu.memory_bytes >> 20U,
                            capability);
    }
    if (gpus.empty()) text += fmt::format("{:<8}none: {}\n", "cuda", why_none);
    text += fmt::format("\nThis build's\n  streams, for plugins' kernels  {}\n  networks and simulators        {}",
                        runtime.empty() ? "no CUDA; build where nvcc is on the PATH" : "CUDA " + runtime,
                        network::built_with_cuda() ? "CUDA" : "no CUDA; `make cuda` adds it");

    const Value object = Value::record({{"devices", Value::list(records)},
                                        {"why_no_gpu", text_or_nothing(why_none)},
                                        {"cuda_runtime", text_or_nothing(runtime)},
                                        {"cuda_networks", network::built_with_cuda()}});
    print_result(arguments, object, text);
    return done;
}

}  // namespace

Command devices_command() {
    return {.name = "devices",
            .summary = "List the processor and the GPUs, and say what this build can run on them.",
            .options = {option::json},
            .examples = {"devices"},
            .run = devices};
}

}  // namespace unshimmer::cli
