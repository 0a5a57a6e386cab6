/* A plugin in plain C, whose one node makes a negative of each frame. It needs only abi.h. */

#include <stdlib.h>
#include <unshimmer/abi.h>

static const us_host* host;

static int32_t fail(us_call* call, const char* reason) {
    host->report(call, US_ERROR, reason);
    return US_FAILED;
}

static int32_t invert(void* node, void* state, us_call* call) {
    (void)node, (void)state;
    us_value* frame = host->input(call, 0, 0); /* borrowed, as is all that is not made here */
    us_tensor tensor = {.size = sizeof tensor};
    if (host->map(host->field(frame, "image"), US_HOST, NULL, &tensor) != US_OK ||
        (tensor.element != US_U8 && tensor.element != US_U16)) {
        return fail(call, "expected an image of 8 or 16 bits");
    }

    size_t bytes = tensor.element == US_U16 ? 2 : 1;
    for (int32_t axis = 0; axis < tensor.rank; ++axis) bytes *= (size_t)tensor.shape[axis];
    const uint8_t* positive = tensor.data;
    uint8_t* negative = malloc(bytes);
    if (!negative) return fail(call, "out of memory");
    for (size_t i = 0; i < bytes; ++i) negative[i] = (uint8_t)~positive[i];

    tensor.data = negative;
    us_value* image = host->make_tensor(&tensor, negative, free);
    const char* key = "image";
    us_value* result = image ? host->make_record(frame, &key, &image, 1) : NULL;
    host->release(image);
    if (!result) return fail(call, "out of memory");
    host->set_output(call, 0, result);
    host->release(result);
    return US_OK;
}

static const us_port input = {.size = sizeof(us_port), .name = "frame", .type = "frame", .fields = "image"};
static const us_port output = {.size = sizeof(us_port), .name = "frame", .type = "frame"};
static const us_port* const inputs[] = {&input, NULL};
static const us_port* const outputs[] = {&output, NULL};

static const us_node invert_node = {
    .size = sizeof(us_node),
    .concurrency = US_PARALLEL,
    .name = "invert",
    .help = "Makes a negative of each frame.",
    .inputs = inputs,
    .outputs = outputs,
    .process = invert,
};
static const us_node* const nodes[] = {&invert_node, NULL};

const us_plugin* unshimmer_plugin(const us_host* offered) {
    static const us_plugin plugin = {sizeof plugin, US_ABI_VERSION, "c-sample", nodes};
    static const us_plugin needs_later_host = {sizeof plugin, US_ABI_VERSION, "c-sample", NULL};
    host = offered;
    return host->size >= sizeof(us_host) ? &plugin : &needs_later_host;
}
