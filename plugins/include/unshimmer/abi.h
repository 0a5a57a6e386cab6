/* The boundary between unshimmer and its plugins.
 *
 * A plugin exports one function, `unshimmer_plugin`. Every struct starts with its size and grows only at its end, so a
 * plugin keeps loading in later releases. No exception may leave a function named here. */
#ifndef UNSHIMMER_ABI_H
#define UNSHIMMER_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define US_ABI_VERSION 1
#define US_MAX_RANK 8
#define US_EXPORT __attribute__((visibility("default")))

/* An immutable, reference-counted value, which any thread may use. NULL is the value "nothing". */
typedef struct us_value us_value;

/* What a hook is being asked to do. Valid until the hook returns, on the hook's thread. */
typedef struct us_call us_call;

enum { US_NOTHING, US_BOOLEAN, US_NUMBER, US_TEXT, US_TENSOR, US_LIST, US_RECORD, US_OPAQUE }; /* kinds of value */
enum { US_U8, US_I8, US_U16, US_I16, US_I32, US_F32, US_F64, US_F16 };                         /* tensor elements */
enum { US_HOST = -1 };                                       /* a device; 0 and up are CUDA devices */
enum { US_OK, US_END, US_FAILED };                           /* what a hook returns; only a source returns US_END */
enum { US_WARNING, US_DAMAGE, US_ERROR };                    /* severities */
enum { US_COMPLETE, US_CLIP_FAILED, US_STOPPED };            /* how a clip or a run ended */
enum { US_PARALLEL, US_REPLICATED, US_PER_CLIP, US_SERIAL }; /* concurrency */
enum { US_PARAM_BOOLEAN, US_PARAM_INTEGER, US_PARAM_NUMBER, US_PARAM_TEXT, US_PARAM_ANY };
enum { US_NO_FILE, US_READS, US_WRITES }; /* what a node does with the file or folder that a parameter names */

/* A dense array in row-major order. A picture's shape is height, width, channels. */
typedef struct us_tensor {
    uint32_t size;
    int32_t element;
    int32_t device;
    int32_t rank;
    int64_t shape[US_MAX_RANK];
    const void* data;
} us_tensor;

typedef struct us_call_info {
    uint32_t size;
    int32_t ending;       /* in `close` and `finish` */
    us_value* clip;       /* borrowed: the clip's record; in `plan`, the list of all of them */
    int64_t tick;         /* from 0 in each clip */
    int64_t item;         /* which item of the mapped list this call is for, or -1 */
    int32_t past, future; /* how many ticks of the window the clip has on each side */
    uint64_t seed;        /* from the run's seed, the node's name and the clip's name */
    int32_t device;       /* the run's: US_HOST, or a CUDA device */
    int32_t streams;      /* how many streams the run has on it */
    void* stream;         /* the cudaStream_t that is lent to this call, or NULL; see `use_stream` */

    /* Borrowed: all that `input` gives. For each tick of the window in turn, a value for each port. */
    us_value* const* inputs;
    uint32_t input_ports;
} us_call_info;

typedef void (*us_free)(void* owner);

/* What the host does for a plugin. A `make_` function returns a reference that the caller must release, or NULL if it
 * cannot; every other value, passed or returned, is borrowed. A reader gives 0 or NULL for a value of the wrong kind.
 */
typedef struct us_host {
    uint32_t size;
    uint32_t version;

    void (*retain)(us_value* value);
    void (*release)(us_value* value);

    us_value* (*make_boolean)(int32_t truth);
    us_value* (*make_number)(double number);
    us_value* (*make_text)(const char* bytes, uint64_t length);
    /* The data are not copied. `free_owner(owner)` is called once they are not needed, even if this fails. */
    us_value* (*make_tensor)(const us_tensor* tensor, void* owner, us_free free_owner);
    us_value* (*make_list)(us_value* const* items, uint64_t length);
    /* The fields of `base`, which may be NULL, with these set. A NULL value removes its field. */
    us_value* (*make_record)(us_value* base, const char* const* keys, us_value* const* values, uint64_t length);
    us_value* (*make_opaque)(const char* type, void* object, us_free free_object);

    int32_t (*kind)(us_value* value);
    double (*number)(us_value* value);    /* of a number or a boolean */
    const char* (*text)(us_value* value); /* ends with a NUL, which `length` does not count */
    uint64_t (*length)(us_value* value);  /* of a text, a list or a record */
    us_value* (*item)(us_value* list_or_record, uint64_t index);
    const char* (*key)(us_value* record, uint64_t index);
    us_value* (*field)(us_value* record, const char* key);
    void* (*opaque)(us_value* value, const char* type);
    /* Fills `view`, whose size the caller sets, with the tensor as it lies on `device`, for work queued on `stream`
     * (NULL on the host, and otherwise the call's). The tensor is copied there if this is the first time. On the host
     * the view lasts as long as the value; on a device it is good for the work that this call queues. Returns US_OK or
     * US_FAILED. */
    int32_t (*map)(us_value* tensor, int32_t device, void* stream, us_tensor* view);

    /* Parameters and ports are numbered in the order of their declaration. */
    const us_call_info* (*info)(us_call* call);
    us_value* (*param)(us_call* call, uint32_t index);
    us_value* (*input)(us_call* call, uint32_t port, int32_t tick_offset);
    void (*set_output)(us_call* call, uint32_t port, us_value* value);
    void (*set_result)(us_call* call, us_value* value);              /* in `clips`, `plan` and `finish` */
    void (*set_window)(us_call* call, int32_t past, int32_t future); /* in `create` */
    /* US_ERROR gives the reason for returning US_FAILED. US_DAMAGE says that a part of the input was lost. */
    void (*report)(us_call* call, int32_t severity, const char* message);
    void (*count)(us_call* call, const char* name, int64_t amount);
    void (*note)(us_call* call, const char* name, us_value* value);
    void (*expect)(us_call* call, int64_t ticks); /* a source's guess at its clip's length */
    int32_t (*cancelled)(us_call* call);

    /* Release 0.1 ends here, and so does its us_call_info before `device`: see `size` before using what follows. */

    /* In `create`. If the run is on a device, each `open` and `process` is lent a stream, on which it queues its work
     * before it returns. That work follows the work of earlier calls with the same state or unshared instance. */
    void (*use_stream)(us_call* call);
    /* In `create`: as `blocking`, for this run and with up to this many threads; 0 is one for each stream. */
    void (*block)(us_call* call, int32_t threads);
    /* A tensor with the element, rank and shape of `layout`, for the caller to fill through `*data`. It is on the
     * device if the call has a stream, and else on the host. It may be released while queued work still uses it. */
    us_value* (*make_blank_tensor)(us_call* call, const us_tensor* layout, void** data);
    /* As `map`, but it moves nothing: `device` is where the tensor was made, and `data` is NULL. */
    int32_t (*layout)(us_value* tensor, us_tensor* view);
    /* Why this thread's last `map` or `make_blank_tensor` failed. */
    const char* (*failure)(void);
    /* Shows work that the node had done elsewhere on a row of the run's trace. Times are CLOCK_MONOTONIC's. */
    void (*trace)(us_call* call, const char* row, int64_t start_ns, int64_t end_ns);
    /* As `set_output`, but it takes over the caller's reference. */
    void (*give_output)(us_call* call, uint32_t port, us_value* value);
    /* In `create`: a list of the nodes that an input's values come through, the earliest first. Each is a record of its
     * `type`, the `params` that are not at their defaults, and the fields that it `adds`. */
    us_value* (*make_lineage)(us_call* call, uint32_t port);
    /* Whether any node has reported US_DAMAGE to this call's clip. That is settled by `close`. */
    int32_t (*damaged)(us_call* call);
    /* In `create`: whether anything reads an output. */
    int32_t (*is_read)(us_call* call, uint32_t port);
} us_host;

typedef struct us_param {
    uint32_t size;
    int32_t type;
    const char* name;
    const char* help;
    const char* unit;    /* or NULL */
    const char* choices; /* the texts allowed, between spaces; or NULL */
    us_value* fallback;  /* the default, or NULL */
    int32_t required;
    int32_t bounded; /* whether `min` and `max` hold */
    double min, max;
    int32_t file_use; /* a report hashes these files, and a replay sends what is written elsewhere */
} us_param;

/* An output has the fields that it adds, and those of the node's first input of the same type. The type "any" fits
 * every type, and as an output it stands for the type of that input. */
typedef struct us_port {
    uint32_t size;
    int32_t optional; /* the node runs even if this input is not connected or has nothing */
    const char* name;
    const char* type;
    const char* fields; /* what an input needs or an output adds, between spaces; or NULL */
    int32_t mapped;     /* `process` is called for each item of this list, and every output is gathered into a list */
} us_port;

/* `node` is what `create` made. `state` is what `open` made for the call's clip, and otherwise NULL. */
typedef int32_t (*us_hook)(void* node, void* state, us_call* call);

/* A kind of node. Only `process` is required of the functions. A node with `clips` is a source. */
typedef struct us_node {
    uint32_t size;
    int32_t concurrency;
    const char* name;
    const char* help;
    const us_param* const* params; /* each of these three lists ends with NULL, or is NULL */
    const us_port* const* inputs;
    const us_port* const* outputs;
    int32_t blocking; /* it waits on a device or a pipe, so it gets threads of its own */

    int32_t (*create)(void** node, us_call* call);
    us_free destroy;
    us_hook clips; /* its result is a list of records, each with a `name` */
    us_hook plan; /* may fail to refuse the clips; its result may be a list of booleans, true for a clip that is done */
    int32_t (*open)(void* node, void** state, us_call* call); /* not for parallel or replicated nodes, nor is `close` */
    us_hook process;
    us_hook close;  /* follows each `open` that succeeded, and frees its state */
    us_hook finish; /* its result is a record for the run's summary */
} us_node;

typedef struct us_plugin {
    uint32_t size;
    uint32_t version; /* US_ABI_VERSION */
    const char* name;
    const us_node* const* nodes; /* ends with NULL */
} us_plugin;

/* Returns a description that lasts as long as the process, or NULL. The host's table lasts as long. */
US_EXPORT const us_plugin* unshimmer_plugin(const us_host* host);

#ifdef __cplusplus
}
#endif

#endif
