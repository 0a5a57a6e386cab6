#include "graph/actor.hpp"

namespace unshimmer::graph {
namespace {

/// Unlike std::hash, the same in every release and on every platform.
std::uint64_t mix_name(std::uint64_t seed, const std::string& name) {
    for (const char byte : name) seed = mix_seed(seed, static_cast<unsigned char>(byte));
    return mix_seed(seed, name.size());
}

}  // namespace

Actor::Actor(const GraphNode& node, std::uint64_t run_seed, Journal& journal, Page& run_page)
    : node_(node),
      seed_(mix_name(run_seed, node.name)),
      journal_(journal),
      run_page_(run_page),
      run_pen_(journal, run_page, node.name),
      first_(create()),
      idle_{first_.get()} {}

std::unique_ptr<plugins::Node> Actor::create() {
    const Journal::Stopwatch stopwatch(journal_, node_.name, "create", run_page_);
    return std::make_unique<plugins::Node>(type(), node_.params, us_call(run_pen_, run_page_.clip, seed_));
}

std::uint64_t Actor::seed_for(const Page& clip) const { return mix_name(seed_, clip.clip.get<std::string>("name")); }

std::vector<Value> Actor::clips() { return first_->clips({run_pen_, run_page_.clip, seed_}); }

std::vector<bool> Actor::plan(const Value& clips) { return first_->plan({run_pen_, clips, seed_}); }

void* Actor::open(Page& clip) {
    const Journal::Stopwatch stopwatch(journal_, node_.name, "open", clip);
    Journal::Pen pen(journal_, clip, node_.name);
    return first_->open({pen, clip.clip, seed_for(clip)});
}

bool Actor::process(Page& clip, void* state, const Request& request) {
    const Journal::Stopwatch stopwatch(journal_, node_.name, "process", clip, request.tick);
    Journal::Pen pen(journal_, clip, node_.name, request.tick);
    us_call call(pen, clip.clip, seed_for(clip));
    call.info.tick = request.tick;
    call.info.item = request.item;
    call.info.past = request.reach.past;
    call.info.future = request.reach.future;
    call.inputs = request.inputs;
    call.outputs = request.outputs;
    const auto process = [&](const plugins::Node& instance) { return instance.process(state, call); };
    return type().concurrency == Concurrency::replicated ? with_replica(process) : process(*first_);
}

bool Actor::with_replica(const std::function<bool(const plugins::Node&)>& use) {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
        lock.unlock();
        auto replica = create();
        lock.lock();
        idle_.push_back(replicas_.emplace_back(std::move(replica)).get());
    }
    const auto give_back = [this](const plugins::Node* instance) {
        const std::scoped_lock again(mutex_);
        idle_.push_back(instance);
    };
    const std::unique_ptr<const plugins::Node, decltype(give_back)> lease(idle_.back(), give_back);
    idle_.pop_back();
    lock.unlock();
    return use(*lease);
}

void Actor::close(Page& clip, void* state, Ending ending) {
    const Journal::Stopwatch stopwatch(journal_, node_.name, "close", clip);
    Journal::Pen pen(journal_, clip, node_.name);
    us_call call(pen, clip.clip, seed_for(clip));
    call.info.ending = static_cast<int32_t>(ending);
    first_->close(state, call);
}

Value Actor::finish(Ending ending) {
    const Journal::Stopwatch stopwatch(journal_, node_.name, "finish", run_page_);
    us_call call(run_pen_, run_page_.clip, seed_);
    call.info.ending = static_cast<int32_t>(ending);
    return first_->finish(call);
}

}  // namespace unshimmer::graph
