#include "lib/network/run/openvino_net.hpp"

#include <algorithm>
#include <mutex>
#include <span>
#include <sstream>
#include <stdexcept>

#include "lib/network/run/openvino_c.hpp"

namespace unshimmer::network {

namespace {

template <class Object>
using Handle = std::unique_ptr<Object, void (*)(Object*)>;

/// OpenVINO's last message on one line, without the lines that point into its source.
std::string last_error() {
    const Handle<const char> message(ov_get_last_err_msg(), ov_free);
    std::istringstream lines(message ? message.get() : "OpenVINO gave no reason");
    std::string cause;
    for (std::string line; std::getline(lines, line);) {
        if (line.empty() || line.find("pp:") != line.npos) continue;
        cause += (cause.empty() ? "" : " ") + line;
    }
    constexpr std::size_t longest = 300;  // it has a paragraph for every node that fails
    return cause.size() > longest ? cause.substr(0, longest) + "..." : cause;
}

void check(int status) {
    if (status != 0) throw std::runtime_error(last_error());
}

/// The core that the other nets have, or else a new one. Only freeing it joins the threads that compiled their models,
/// and one of those that is still leaving its arena would crash as the program's exit destroys OpenVINO's statics.
std::shared_ptr<ov_core> shared_core() {
    static std::mutex mutex;
    static std::weak_ptr<ov_core> in_use;
    const std::lock_guard lock(mutex);
    if (std::shared_ptr<ov_core> core = in_use.lock()) return core;
    ov_core* made = nullptr;
    check(ov_core_create(&made));
    std::shared_ptr<ov_core> core(made, ov_core_free);
    in_use = core;
    return core;
}

Handle<ov_model> read(const ov_core& core, const std::string& bytes) {
    ov_model* model = nullptr;
    check(ov_core_read_model_from_memory_buffer(&core, bytes.data(), bytes.size(), nullptr, &model));
    return {model, ov_model_free};
}

Handle<ov_compiled_model> compile(const ov_core& core, const ov_model& model, Backend backend) {
    constexpr std::size_t keys_and_values = 6;
    ov_compiled_model* compiled = nullptr;
    check(ov_core_compile_model(&core, &model, "CPU", keys_and_values, &compiled,  //
                                "INFERENCE_NUM_THREADS", "1",                      //
                                "ENABLE_CPU_PINNING", "NO",                        //
                                "INFERENCE_PRECISION_HINT", backend.has_16_bits() ? "bf16" : "f32"));
    return {compiled, ov_compiled_model_free};
}

/// The request keeps its compiled model alive.
Handle<ov_infer_request> request_for(const ov_core& core, const OnnxModel& onnx, const std::vector<Shape>& shapes,
                                     Backend backend) {
    const Handle<ov_model> model = read(core, onnx.bytes(shapes));
    ov_infer_request* request = nullptr;
    check(ov_compiled_model_create_infer_request(compile(core, *model, backend).get(), &request));
    return {request, ov_infer_request_free};
}

/// Null if the compiled model has no such port.
Handle<ov_tensor> tensor_at(const ov_infer_request& request, const OnnxModel::Port& port) {
    ov_tensor* tensor = nullptr;
    ov_infer_request_get_tensor(&request, port.name.c_str(), &tensor);
    return {tensor, ov_tensor_free};
}

Shape shape_of(const ov_tensor& tensor) {
    ov_shape sides{};
    if (ov_tensor_get_shape(&tensor, &sides) != 0) return {};  // the C API has no shape for a scalar
    const std::unique_ptr<ov_shape, int (*)(ov_shape*)> owner(&sides, ov_shape_free);
    return {sides.dims, sides.dims + sides.rank};
}

std::span<float> values_of(const ov_tensor& tensor, const Shape& shape) {
    std::size_t bytes = 0;
    void* data = nullptr;
    check(ov_tensor_get_byte_size(&tensor, &bytes));
    check(ov_tensor_data(&tensor, &data));
    if (bytes != count_of(shape) * sizeof(float)) {
        throw std::runtime_error("an input or an output is not of the type that the file declares");
    }
    return {static_cast<float*>(data), count_of(shape)};
}

}  // namespace

OpenVinoNet::OpenVinoNet(const OnnxModel& model, const std::vector<Shape>& shapes, Backend backend)
    : inputs_(model.inputs()),
      outputs_(model.outputs()),
      core_(shared_core()),
      request_(request_for(*core_, model, shapes, backend)) {}

std::vector<Tensor> OpenVinoNet::run(const std::vector<Tensor>& inputs) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const Handle<ov_tensor> tensor = tensor_at(*request_, inputs_[i]);
        if (!tensor) continue;  // OpenVINO drops an input that nothing reads
        std::ranges::copy(inputs[i].values(), values_of(*tensor, inputs[i].shape()).begin());
    }
    check(ov_infer_request_infer(request_.get()));
    std::vector<Tensor> outputs;
    for (const OnnxModel::Port& port : outputs_) {
        const Handle<ov_tensor> tensor = tensor_at(*request_, port);
        if (!tensor) throw std::runtime_error(last_error());
        const Shape shape = shape_of(*tensor);
        outputs.emplace_back(shape, values_of(*tensor, shape));
    }
    return outputs;
}

}  // namespace unshimmer::network
