// The table of functions that every plugin is given.

#include "plugins/call.hpp"
#include "plugins/values.hpp"

namespace unshimmer {
namespace {

us_value* input(us_call* call, uint32_t port, int32_t tick_offset) {
    const us_call_info& info = call->info;
    if (port >= info.input_ports || tick_offset < -info.past || tick_offset > info.future) return nullptr;
    return info.inputs[(info.past + tick_offset) * info.input_ports + port];
}

void give_output(us_call* call, uint32_t port, us_value* value) {
    Value given = value ? Value::adopt(value) : Value();
    if (port < call->outputs.size()) call->outputs[port] = std::move(given);
}

/// Passes a node's words to its listener. What that throws cannot go back through the plugin.
void tell(us_call* call, const auto& say) noexcept {
    try {
        say(*call->listener);
    } catch (const std::exception& error) {
        call->error = error.what();
    }
}

void report(us_call* call, int32_t severity, const char* message) {
    tell(call, [&](plugins::Listener& listener) {
        if (severity == US_ERROR) {
            call->error = message;
        } else {
            listener.report(severity == US_DAMAGE ? plugins::Severity::damage : plugins::Severity::warning,
                            std::string(call->speaker) + message);
        }
    });
}

us_host make_table() {
    us_host table{sizeof table, US_ABI_VERSION};
    plugins::add_value_functions(table);
    table.info = [](us_call* call) -> const us_call_info* { return &call->info; };
    table.param = [](us_call* call, uint32_t index) {
        return index < call->params.size() ? call->params[index].handle() : nullptr;
    };
    table.input = input;
    table.set_output = [](us_call* call, uint32_t port, us_value* value) {
        give_output(call, port, Value::borrow(value).detach());
    };
    table.give_output = give_output;
    table.set_result = [](us_call* call, us_value* value) { call->result = Value::borrow(value); };
    table.set_window = [](us_call* call, int32_t past, int32_t future) { call->requirements.window = {past, future}; };
    table.report = report;
    table.count = [](us_call* call, const char* name, int64_t amount) {
        tell(call, [&](plugins::Listener& listener) { listener.count(name, amount); });
    };
    table.note = [](us_call* call, const char* name, us_value* value) {
        tell(call, [&](plugins::Listener& listener) { listener.note(name, Value::borrow(value)); });
    };
    table.expect = [](us_call* call, int64_t ticks) {
        tell(call, [&](plugins::Listener& listener) { listener.expect(ticks); });
    };
    table.cancelled = [](us_call* call) -> int32_t { return call->listener->cancelled(); };
    table.damaged = [](us_call* call) -> int32_t { return call->listener->damaged(); };
    table.make_lineage = [](us_call* call, uint32_t port) {
        return (call->surroundings ? call->surroundings->lineage(port) : Value::list({})).detach();
    };
    table.is_read = [](us_call* call, uint32_t port) -> int32_t {
        return !call->surroundings || call->surroundings->is_read(port);
    };
    table.use_stream = [](us_call* call) { call->requirements.stream = call->info.device != US_HOST; };
    table.block = [](us_call* call, int32_t threads) { call->requirements.threads = threads; };
    table.trace = [](us_call* call, const char* row, int64_t start_ns, int64_t end_ns) {
        const auto at = [](int64_t ns) { return plugins::Clock::time_point(std::chrono::nanoseconds(ns)); };
        tell(call, [&](plugins::Listener& listener) { listener.trace(row, at(start_ns), at(end_ns)); });
    };
    return table;
}

}  // namespace

const us_host& host() {
    static const us_host table = make_table();
    return table;
}

}  // namespace unshimmer
