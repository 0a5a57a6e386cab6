/* A plugin of the first release, which stands for those that people have built. Never edit it, or abi.h beside it. */

#include <stddef.h>

#include "abi.h"

static const us_host* host;

static int32_t create(void** node, us_call* call) {
    *node = NULL;
    host->set_window(call, 1, 0);
    return US_OK;
}

/* Multiplies the first byte of the previous tick's image, or of the first tick's. */
static int32_t process(void* node, void* state, us_call* call) {
    (void)node, (void)state;
    us_value* frame = host->input(call, 0, -host->info(call)->past);
    us_tensor tensor = {.size = sizeof tensor};
    if (host->map(host->field(frame, "image"), US_HOST, NULL, &tensor) != US_OK || tensor.element != US_U8) {
        host->report(call, US_ERROR, "no image");
        return US_FAILED;
    }
    us_value* number = host->make_number(host->number(host->param(call, 0)) * *(const uint8_t*)tensor.data);
    host->set_output(call, 0, number);
    host->release(number);
    host->count(call, "calls", 1);
    return US_OK;
}

static int32_t finish(void* node, void* state, us_call* call) {
    (void)node, (void)state;
    const char* key = "release";
    us_value* text = host->make_text("first", 5);
    us_value* record = host->make_record(NULL, &key, &text, 1);
    host->set_result(call, record);
    host->release(record);
    host->release(text);
    return US_OK;
}

static const us_param gain = {
    .size = sizeof(us_param), .type = US_PARAM_NUMBER, .name = "gain", .required = 1, .bounded = 1, .max = 10};
static const us_port input = {.size = sizeof(us_port), .name = "frame", .type = "frame", .fields = "image"};
static const us_port output = {.size = sizeof(us_port), .name = "number", .type = "number"};
static const us_param* const params[] = {&gain, NULL};
static const us_port* const inputs[] = {&input, NULL};
static const us_port* const outputs[] = {&output, NULL};
static const us_node node = {.size = sizeof(us_node),
                             .concurrency = US_SERIAL,
                             .name = "previous-byte",
                             .params = params,
                             .inputs = inputs,
                             .outputs = outputs,
                             .create = create,
                             .process = process,
                             .finish = finish};
static const us_node* const nodes[] = {&node, NULL};
static const us_plugin plugin = {sizeof(us_plugin), US_ABI_VERSION, "abi-1", nodes};

const us_plugin* unshimmer_plugin(const us_host* offered) {
    host = offered;
    return &plugin;
}
