// One mutex guards all of the scheduler's state. A job holds it except while a node's code runs.

#include "graph/run/scheduler.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <ranges>
#include <set>

#include "graph/run/join.hpp"
#include "graph/run/lanes.hpp"
#include "graph/run/routes.hpp"

namespace unshimmer::graph {
namespace {

constexpr std::size_t source = 0;
constexpr int ticks_for_each_stream = 4;
constexpr std::chrono::milliseconds progress_period{100};

/// One node's part in one clip.
struct Stage {
    Join join;
    std::optional<void*> state;  ///< once the node has opened the clip
    bool tried_to_open = false;
    bool busy = false;
};

struct Failure {
    std::optional<std::int64_t> tick;
    std::size_t node;
    std::string message;
};

/// A clip between its first read and its close.
struct Clip {
    Clip(std::size_t position, ClipResult& outcome) : index(position), result(outcome), log{outcome, outcome.clip} {}

    std::size_t index;
    ClipResult& result;
    Journal::Log log;
    std::vector<Stage> stages;
    std::vector<std::uint64_t> seeds;                ///< each node's
    std::map<std::int64_t, std::size_t> nodes_left;  ///< for each tick in flight
    std::set<std::int64_t> empty_ticks;              ///< those of them on which the source gave nothing
    std::int64_t ticks_read = 0;
    int jobs = 0;  ///< queued or running
    bool ended = false;
    bool closing = false;
    bool stopped = false;
    bool cut_short = false;  ///< its input was ended, and the ticks that were read go on
    std::optional<Failure> failure;

    /// Of several failures the earliest is kept.
    void fail(Failure next) {
        const auto place = [](const Failure& of) { return std::pair(of.tick, of.node); };
        if (!failure || (!closing && place(next) < place(*failure))) failure = std::move(next);
    }

    bool abandoned() const { return stopped || failure; }
    Ending ending() const {
        return failure ? Ending::failed : stopped || cut_short ? Ending::stopped : Ending::complete;
    }
};

/// One node's work on one tick: one call, or one for each item of its mapped list.
struct Task {
    Join::Parcel parcel;
    std::vector<Value> outputs;  ///< call after call
    std::size_t calls_left = 0;
};

class Scheduler {
public:
    Scheduler(std::deque<Actor>& actors, std::span<ClipResult> results, Journal& journal, const RunOptions& options)
        : actors_(actors),
          results_(results),
          journal_(journal),
          grace_(options.grace),
          lanes_(actors, mutex_, options),
          routes_(actors) {
        const int for_streams = options.device == US_HOST ? 0 : ticks_for_each_stream * options.streams;
        clip_budget_ = options.budget > 0 ? options.budget : lanes_.threads() + 2 + for_streams;
        tick_budget_ = clip_budget_ + routes_.lookahead;
        has_serial_ = std::ranges::any_of(after_source(), [this](std::size_t node) { return is_serial(node); });
    }

    void run() {
        Lane::Lock lock(mutex_);
        feed();
        auto input_was_open = Span::Clock::now();
        while (!idle_.wait_for(lock, progress_period, [this] { return clips_.empty(); })) {
            if (!journal_.input_ended()) input_was_open = Span::Clock::now();
            if (Span::Clock::now() - input_was_open > grace_) journal_.request_stop();
            const Progress now = progress();
            lock.unlock();
            journal_.show(now);
            lock.lock();
        }
    }

private:
    std::ranges::iota_view<std::size_t, std::size_t> after_source() const {
        return std::views::iota(source + 1, actors_.size());
    }

    bool is_serial(std::size_t node) const { return actors_[node].type().concurrency == Concurrency::serial; }

    /// Queues the source's next read, if the budgets allow one.
    void feed() {
        if (reading_) return;
        if (clips_.empty() || clips_.back().ended) {
            while (next_clip_ < results_.size() && results_[next_clip_].done_before) ++next_clip_;
            if (next_clip_ == results_.size() || clips_.size() == clip_budget_ || journal_.input_ended()) return;
            start_clip(next_clip_++);
        }
        Clip& clip = clips_.back();
        if (ticks_in_flight_ >= tick_budget_ && !clip.abandoned()) return;
        reading_ = true;
        push(clip, source, clip.ticks_read, [this, &clip](Lane::Lock& lock) { read(clip, lock); });
    }

    void start_clip(std::size_t index) {
        Clip& clip = clips_.emplace_back(index, results_[index]);
        for (const Actor& actor : actors_) {
            clip.stages.push_back({Join(actor.node().inputs.size(), actor.connected_inputs(), actor.window())});
            clip.seeds.push_back(actor.seed_for(clip.log));
        }
    }

    void push(Clip& clip, std::size_t node, std::int64_t tick, auto job) {
        ++clip.jobs;
        lanes_.of(node).push({clip.index, tick}, [this, &clip, job = std::move(job)](Lane::Lock& lock) {
            job(lock);
            --clip.jobs;
            close_if_done(clip);
            feed();
        });
    }

    /// Runs a node's code without the lock, and fails the clip if it throws.
    void attempt(Clip& clip, std::size_t node, std::optional<std::int64_t> tick, Lane::Lock& lock, const auto& body) {
        std::optional<Failure> failure;
        lock.unlock();
        try {
            body();
        } catch (const std::exception& error) {
            failure = {tick, node, error.what()};
        }
        lock.lock();
        if (failure) clip.fail(std::move(*failure));
    }

    /// A node that saw a stop may have cut its work short, so this is asked after each call as well as before.
    bool goes_on(Clip& clip) const {
        if (journal_.stop_requested()) clip.stopped = true;
        return !clip.abandoned();
    }

    /// Runs `process` unless the clip is abandoned.
    bool process(Clip& clip, std::size_t node, const Actor::Request& request, Lane::Lock& lock) {
        if (goes_on(clip)) open(clip, node, lock);
        bool more = false;
        void* const state = clip.stages[node].state.value_or(nullptr);
        const auto call = [&] { more = actors_[node].process(clip.log, clip.seeds[node], state, request); };
        if (goes_on(clip)) attempt(clip, node, request.tick, lock, call);
        return goes_on(clip) && more;
    }

    void open(Clip& clip, std::size_t node, Lane::Lock& lock) {
        Stage& stage = clip.stages[node];
        if (!actors_[node].type().is_ordered() || std::exchange(stage.tried_to_open, true)) return;
        attempt(clip, node, {}, lock, [&] { stage.state = actors_[node].open(clip.log); });
    }

    void close(Clip& clip, std::size_t node, Lane::Lock& lock) {
        const auto state = std::exchange(clip.stages[node].state, {});
        const Ending ending = clip.ending();
        if (state) attempt(clip, node, {}, lock, [&] { actors_[node].close(clip.log, *state, ending); });
    }

    void read(Clip& clip, Lane::Lock& lock) {
        const std::int64_t tick = clip.ticks_read;
        std::vector<Value> outputs(actors_[source].type().outputs.size());
        const bool gave = !journal_.input_ended() && process(clip, source, {.tick = tick, .outputs = outputs}, lock);
        clip.cut_short = journal_.input_ended();  // a source that saw it may have cut this tick short
        const bool more = goes_on(clip) && gave && !clip.cut_short;
        if (more) {
            if (!outputs.empty() && std::ranges::all_of(outputs, &Value::is_nothing)) clip.empty_ticks.insert(tick);
            ++clip.ticks_read;
            ++ticks_in_flight_;
            clip.nodes_left[tick] = actors_.size();
            for (const std::size_t node : after_source()) clip.stages[node].join.add_tick();
        } else {
            close(clip, source, lock);
            clip.ended = true;
        }
        reading_ = false;
        if (more) {
            feed();
            hand_on(clip, source, tick, outputs);
        }
        advance_all(clip);
    }

    /// Gives a node's outputs to their readers.
    void hand_on(Clip& clip, std::size_t node, std::int64_t tick, const std::vector<Value>& outputs) {
        if (clip.abandoned()) return;
        for (const auto& to : routes_.readers[node])
            clip.stages[to.node].join.deliver(tick, to.port, outputs[to.output]);
        for (const auto& to : routes_.readers[node]) advance(clip, to.node);
        if (--clip.nodes_left[tick] > 0) return;
        clip.nodes_left.erase(tick);
        --ticks_in_flight_;
        if (clip.empty_ticks.erase(tick) > 0) return;
        ++clip.result.ticks;
        ++ticks_done_;
    }

    void advance_all(Clip& clip) {
        for (const std::size_t node : after_source()) advance(clip, node);
    }

    /// Queues every tick that a node can take now.
    void advance(Clip& clip, std::size_t node) {
        Stage& stage = clip.stages[node];
        if (clip.abandoned() || (is_serial(node) && &clip != &clips_.front())) return;
        while (!stage.busy) {
            auto parcel = stage.join.take(clip.ended);
            if (!parcel) return;
            stage.busy = actors_[node].type().is_ordered();
            start_task(clip, node, std::make_shared<Task>(std::move(*parcel)));
        }
    }

    void start_task(Clip& clip, std::size_t node, const std::shared_ptr<Task>& task) {
        const plugins::NodeType& type = actors_[node].type();
        const Join::Parcel& parcel = task->parcel;
        const auto now = std::span(parcel.inputs).subspan(parcel.reach.past * type.inputs.size(), type.inputs.size());
        const bool skipped = plugins::is_skipped(type, now);
        const bool mapped = type.mapped_input && !skipped;
        if (mapped && now[*type.mapped_input].kind() != Kind::list && !now[*type.mapped_input].is_nothing()) {
            return clip.fail({parcel.tick, node, "expected a list, got " + kind_name(now[*type.mapped_input].kind())});
        }
        const std::size_t calls = mapped ? now[*type.mapped_input].size() : skipped ? 0 : 1;
        task->outputs.resize((mapped ? calls : 1) * type.outputs.size());
        const std::size_t jobs = task->calls_left = std::max<std::size_t>(calls, 1);
        for (std::size_t call = 0; call < jobs; ++call) {
            push(clip, node, parcel.tick, [=, this, &clip](Lane::Lock& lock) {
                if (call < calls) run_call(clip, node, *task, mapped ? static_cast<std::int64_t>(call) : -1, lock);
                if (--task->calls_left == 0 && !clip.abandoned()) finish_task(clip, node, *task, mapped);
            });
        }
    }

    void run_call(Clip& clip, std::size_t node, Task& task, std::int64_t item, Lane::Lock& lock) {
        const std::size_t ports = actors_[node].type().outputs.size();
        const auto outputs = std::span(task.outputs).subspan(std::max<std::int64_t>(item, 0) * ports, ports);
        process(clip, node, {task.parcel.tick, item, task.parcel.reach, task.parcel.inputs, outputs}, lock);
    }

    void finish_task(Clip& clip, std::size_t node, Task& task, bool mapped) {
        if (mapped) {
            std::vector<Value> lists(actors_[node].type().outputs.size());
            plugins::gather(task.outputs, lists);
            task.outputs = std::move(lists);
        }
        clip.stages[node].busy = false;
        advance(clip, node);
        hand_on(clip, node, task.parcel.tick, task.outputs);
    }

    /// Nodes close a clip only when all have done with it, so that a sink never finishes what another branch failed.
    void close_if_done(Clip& clip) {
        if (!clip.ended || clip.jobs > 0 || clip.closing || (has_serial_ && &clip != &clips_.front())) return;
        clip.closing = true;
        close_from(clip, source + 1);
    }

    void close_from(Clip& clip, std::size_t node) {
        while (node < actors_.size() && !actors_[node].type().is_ordered()) ++node;
        lanes_.of(node < actors_.size() ? node : source).push({clip.index, 0}, [this, &clip, node](Lane::Lock& lock) {
            if (node == actors_.size()) return retire(clip);
            open(clip, node, lock);
            close(clip, node, lock);
            close_from(clip, node + 1);
        });
    }

    void retire(Clip& clip) {
        clip.result.ending = clip.ending();
        if (const auto& failure = clip.failure) {
            Journal::Writer(journal_, clip.log, actors_[failure->node].node(), failure->tick)
                .report(Severity::error, failure->message);
        }
        ticks_in_flight_ -= clip.nodes_left.size();
        clips_.remove_if([retired = &clip](const Clip& other) { return &other == retired; });
        if (has_serial_ && !clips_.empty()) {
            advance_all(clips_.front());
            close_if_done(clips_.front());
        }
        feed();
        if (clips_.empty()) idle_.notify_one();
    }

    Progress progress() const {
        Progress now{results_.size(), next_clip_ - clips_.size(), ticks_done_, {}};
        auto done = static_cast<double>(now.clips_done);
        for (const Clip& clip : clips_) {
            const auto expected = static_cast<double>(clip.log.expected_ticks);
            if (expected == 0 && now.clips == 1) return now;
            if (expected > 0) done += std::min(1.0, static_cast<double>(clip.result.ticks) / expected);
        }
        now.fraction = done / static_cast<double>(now.clips);
        return now;
    }

    std::deque<Actor>& actors_;
    std::span<ClipResult> results_;
    Journal& journal_;
    std::chrono::duration<double> grace_;
    std::size_t clip_budget_ = 0;
    std::size_t tick_budget_ = 0;
    bool has_serial_ = false;

    std::mutex mutex_;
    std::condition_variable idle_;
    std::list<Clip> clips_;  ///< in order; the source is on the last
    std::size_t next_clip_ = 0;
    std::size_t ticks_in_flight_ = 0;
    std::int64_t ticks_done_ = 0;
    bool reading_ = false;

    Lanes lanes_;  // after all that a job uses once its clip has retired, so that their threads end first
    Routes routes_;
};

}  // namespace

void schedule(std::deque<Actor>& actors, std::span<ClipResult> clips, Journal& journal, const RunOptions& options) {
    Scheduler(actors, clips, journal, options).run();
}

}  // namespace unshimmer::graph
