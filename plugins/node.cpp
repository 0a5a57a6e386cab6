#include "plugins/node.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace unshimmer::plugins {
namespace {

int32_t checked(int32_t status, const us_call& call) {
    if (status == US_OK || status == US_END) return status;
    throw std::runtime_error(std::string(call.speaker) +
                             (call.error.empty() ? "it failed, and gave no reason" : call.error));
}

}  // namespace

Node::Node(const NodeType& type, std::span<const Value> params, us_call call)
    : hooks_(type.hooks),
      speaker_(type.third_party ? type.origin + ": " : ""),
      params_(params),
      instance_(nullptr, hooks_.destroy ? hooks_.destroy : [](void*) {}) {
    if (!hooks_.create) return;
    prepare(call);
    void* made = nullptr;
    checked(hooks_.create(&made, &call), call);
    instance_.reset(made);
    requirements_ = call.requirements;
    if (requirements_.threads.value_or(0) < 0) throw std::runtime_error("it asked for fewer than no threads");
    if (const auto [past, future] = window(); std::min(past, future) < 0 || std::max(past, future) > max_window) {
        throw std::runtime_error(fmt::format("its window must reach 0 to {} ticks on each side", max_window));
    }
}

void Node::prepare(us_call& call) const {
    call.speaker = speaker_;
    call.params = params_;
}

void Node::run(us_hook hook, void* state, us_call& call) const {
    prepare(call);
    if (hook) checked(hook(instance_.get(), state, &call), call);
}

std::vector<Value> Node::clips(us_call call) const {
    run(hooks_.clips, nullptr, call);
    std::vector<Value> clips = call.result.items();
    if (std::ranges::any_of(clips, [](const Value& clip) { return clip["name"].kind() != Kind::text; })) {
        throw std::runtime_error("it listed a clip that has no `name`");
    }
    return clips;
}

std::vector<bool> Node::plan(us_call call) const {
    run(hooks_.plan, nullptr, call);
    std::vector<bool> done = call.result.is_nothing() ? std::vector<bool>() : call.result.as<std::vector<bool>>();
    done.resize(Value::borrow(call.info.clip).size());
    return done;
}

void* Node::open(us_call call) const {
    prepare(call);
    void* state = nullptr;
    if (hooks_.open) checked(hooks_.open(instance_.get(), &state, &call), call);
    return state;
}

bool Node::process(void* state, us_call& call) const {
    prepare(call);
    return checked(hooks_.process(instance_.get(), state, &call), call) == US_OK;
}

void Node::close(void* state, us_call call) const { run(hooks_.close, state, call); }

Value Node::finish(us_call call) const {
    run(hooks_.finish, nullptr, call);
    if (!call.result.is_nothing()) call.result.expect(Kind::record);
    return call.result;
}

void gather(std::span<const Value> item_outputs, std::span<Value> outputs) {
    for (std::size_t port = 0; port < outputs.size(); ++port) {
        std::vector<Value> items;
        for (std::size_t i = port; i < item_outputs.size(); i += outputs.size()) {
            if (!item_outputs[i].is_nothing()) items.push_back(item_outputs[i]);
        }
        outputs[port] = Value::list(items);
    }
}

}  // namespace unshimmer::plugins
