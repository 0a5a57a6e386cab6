#pragma once

#include <cstddef>
#include <cstdint>

// The part of OpenVINO's C API that we call, declared here because its headers are not packaged with its run time.
// A function returns 0, or else leaves a message for `ov_get_last_err_msg`.

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

struct ov_core;
struct ov_model;
struct ov_compiled_model;
struct ov_infer_request;
struct ov_tensor;
struct ov_shape {
    std::int64_t rank;
    std::int64_t* dims;
};

const char* ov_get_last_err_msg();
void ov_free(const char* content);

int ov_core_create(ov_core** core);
void ov_core_free(ov_core* core);
int ov_core_read_model_from_memory_buffer(const ov_core* core, const char* bytes, std::size_t size,
                                          const ov_tensor* weights, ov_model** model);
int ov_core_compile_model(const ov_core* core, const ov_model* model, const char* device,
                          std::size_t property_args_size, ov_compiled_model** compiled, ...);
void ov_model_free(ov_model* model);

int ov_compiled_model_create_infer_request(const ov_compiled_model* compiled, ov_infer_request** request);
void ov_compiled_model_free(ov_compiled_model* compiled);

int ov_infer_request_get_tensor(const ov_infer_request* request, const char* name, ov_tensor** tensor);
int ov_infer_request_infer(ov_infer_request* request);
void ov_infer_request_free(ov_infer_request* request);

int ov_tensor_get_shape(const ov_tensor* tensor, ov_shape* shape);
int ov_tensor_get_byte_size(const ov_tensor* tensor, std::size_t* size);
int ov_tensor_data(const ov_tensor* tensor, void** data);
void ov_tensor_free(ov_tensor* tensor);
int ov_shape_free(ov_shape* shape);
}
// NOLINTEND(readability-identifier-naming)
