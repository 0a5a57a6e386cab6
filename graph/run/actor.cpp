#include "graph/run/actor.hpp"

#include <algorithm>

namespace unshimmer::graph {
namespace {

/// Unlike std::hash, the same in every release and on every platform.
std::uint64_t mix_name(std::uint64_t seed, const std::string& name) {
    for (const char byte : name) seed = mix_seed(seed, static_cast<unsigned char>(byte));
    return mix_seed(seed, name.size());
}

}  // namespace

Actor::Actor(const Graph& graph, const GraphNode& node, const RunOptions& options, device::Streams* streams,
             Journal& journal, Log& run_log)
    : graph_(graph),
      node_(node),
      options_(options),
      streams_(streams),
      seed_(mix_name(options.seed, node.name)),
      journal_(journal),
      run_log_(run_log),
      run_writer_(journal, run_log, node),
      first_(create()),
      idle_{first_.get()} {}

std::unique_ptr<plugins::Node> Actor::create() {
    const Journal::Stopwatch stopwatch(journal_, node_.name, "create", run_log_);
    const plugins::Surroundings surroundings{[this](std::size_t port) { return lineage_of(graph_, node_, port); },
                                             [this](std::size_t port) { return !node_.unread.contains(port); }};
    us_call call = make_call(run_writer_, run_log_.clip, seed_);
    call.surroundings = &surroundings;
    return std::make_unique<plugins::Node>(type(), node_.params, call);
}

us_call Actor::make_call(Journal::Writer& writer, const Value& clip, std::uint64_t seed) const {
    us_call call(writer, clip, seed);
    call.info.device = options_.device;
    call.info.streams = options_.streams;
    return call;
}

us_call Actor::make_call(Journal::Writer& writer, const Log& clip) const {
    return make_call(writer, clip.clip, seed_for(clip));
}

std::uint64_t Actor::seed_for(const Log& clip) const { return mix_name(seed_, clip.clip.get<std::string>("name")); }

std::size_t Actor::connected_inputs() const {
    return std::ranges::count_if(node_.inputs, [](const auto& edge) { return edge.has_value(); });
}

std::vector<Value> Actor::clips() { return first_->clips(make_call(run_writer_, run_log_.clip, seed_)); }

std::vector<bool> Actor::plan(const Value& clips) { return first_->plan(make_call(run_writer_, clips, seed_)); }

void* Actor::open(Log& clip) {
    const Journal::Stopwatch stopwatch(journal_, node_.name, "open", clip);
    Journal::Writer writer(journal_, clip, node_);
    us_call call = make_call(writer, clip);
    if (!requirements().stream) return first_->open(call);
    void* state = nullptr;
    with_stream(*first_, clip, call, [&] { state = first_->open(call); });
    return state;
}

bool Actor::process(Log& clip, std::uint64_t seed, void* state, const Request& request) {
    const Journal::Stopwatch stopwatch(journal_, node_.name, "process", clip, request.tick);
    Journal::Writer writer(journal_, clip, node_, request.tick);
    us_call call = make_call(writer, clip.clip, seed);
    call.info.tick = request.tick;
    call.info.item = request.item;
    call.set_inputs(request.inputs, node_.inputs.size(), request.reach);
    call.outputs = request.outputs;
    const auto process = [&](const plugins::Node& instance) {
        if (!requirements().stream) return instance.process(state, call);
        bool more = false;
        with_stream(instance, clip, call, [&] { more = instance.process(state, call); });
        return more;
    };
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

device::Fence& Actor::last_work(const plugins::Node& instance, const Log& clip) {
    const std::scoped_lock lock(mutex_);
    return type().concurrency == Concurrency::per_clip ? last_work_[&clip] : last_work_[&instance];
}

void Actor::with_stream(const plugins::Node& instance, const Log& clip, us_call& call,
                        const std::function<void()>& hook) {
    device::Streams::Timer timer;
    if (journal_.wants_spans()) {
        timer = [&journal = journal_, span = Span{node_.name, "queued", clip.clip, call.info.tick}](
                    int stream, auto start, auto end) {
            journal.show({span.node, span.hook, span.clip, span.tick, start, end, "stream " + std::to_string(stream)});
        };
    }
    device::Fence none;
    device::Fence& last = type().concurrency == Concurrency::parallel ? none : last_work(instance, clip);
    streams_->lend(last, std::move(timer), [&](device::Lease& lease) {
        call.info.stream = lease.stream().handle();
        hook();
    });
    call.info.stream = nullptr;
}

void Actor::close(Log& clip, void* state, Ending ending) {
    const Journal::Stopwatch stopwatch(journal_, node_.name, "close", clip);
    Journal::Writer writer(journal_, clip, node_);
    us_call call = make_call(writer, clip);
    call.info.ending = static_cast<int32_t>(ending);
    if (!requirements().stream) return first_->close(state, call);

    // The state may hold what queued work uses. It is freed even if the device has failed.
    const device::Fence last = last_work(*first_, clip);
    {
        const std::scoped_lock lock(mutex_);
        last_work_.erase(&clip);
    }
    try {
        streams_->await_state(last);
    } catch (const std::exception&) {
        call.info.ending = US_CLIP_FAILED;
        first_->close(state, call);
        throw;
    }
    first_->close(state, call);
}

Value Actor::finish(Ending ending) {
    const Journal::Stopwatch stopwatch(journal_, node_.name, "finish", run_log_);
    us_call call = make_call(run_writer_, run_log_.clip, seed_);
    call.info.ending = static_cast<int32_t>(ending);
    return first_->finish(call);
}

}  // namespace unshimmer::graph
