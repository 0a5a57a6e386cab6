/* A plugin in plain C. The build makes faulty ones from it too, by defining VERSION or PROCESS. */

#include <stddef.h>
#include <unshimmer/abi.h>

#ifndef VERSION
#define VERSION US_ABI_VERSION
#endif
#ifndef PROCESS
#define PROCESS negate
#endif

static const us_host* host;

int32_t missing_function(void* node, void* state, us_call* call);

int32_t negate(void* node, void* state, us_call* call) {
    (void)node, (void)state;
    us_value* negative = host->make_number(-host->number(host->input(call, 0, 0)));
    host->set_output(call, 0, negative);
    host->release(negative);
    return US_OK;
}

static const us_port port = {.size = sizeof(us_port), .name = "number", .type = "number"};
static const us_port* const ports[] = {&port, NULL};
static const us_node node = {
    .size = sizeof(us_node), .name = "negate", .inputs = ports, .outputs = ports, .process = PROCESS};
static const us_node* const nodes[] = {&node, NULL};
static const us_plugin plugin = {sizeof(us_plugin), VERSION, "plain-c", nodes};

const us_plugin* unshimmer_plugin(const us_host* offered) {
    host = offered;
    return &plugin;
}
