#include "device/streams.hpp"

#include <utility>

namespace unshimmer::device {
namespace {

// The ABI's `map` is given a stream's handle, and not the call.
thread_local Lease* current_lease = nullptr;

/// Runs `body` and then `last`, even if `body` throws. Unlike a destructor, `last` may throw too.
void and_then(const auto& body, const auto& last) {
    try {
        body();
    } catch (...) {
        last();
        throw;
    }
    last();
}

}  // namespace

Store::Store(std::shared_ptr<Device> opened)
    : device(std::move(opened)),
      memory(std::make_shared<Memory>(device, Space::device)),
      staging(std::make_shared<Memory>(device, Space::pinned)),
      downloads(device->make_stream()) {}

Fence Work::fence() {
    const std::scoped_lock lock(mutex_);
    return end_ ? end_ : stream_->record(false);
}

Fence Work::end(bool timed) {
    const std::scoped_lock lock(mutex_);
    return end_ = stream_->record(timed);
}

Lease* Lease::current() { return current_lease; }

Streams::Streams(std::shared_ptr<Device> device, int count)
    : store_(std::make_shared<Store>(std::move(device))), origin_(store_->downloads->record(true)) {
    origin_->wait(Wait::clock);
    origin_time_ = Clock::now();
    while (count_ < count) add_slot();
}

void Streams::add_slot() { idle_.push_back({count_++, store_->device->make_stream(), {}, origin_, origin_time_}); }

void Streams::lend(Fence& last, Timer timer, const std::function<void(Lease&)>& call) {
    std::list<Slot> lent;
    std::unique_lock lock(mutex_);
    if (idle_.empty()) add_slot();
    lent.splice(lent.end(), idle_, idle_.begin());
    lock.unlock();
    and_then([&] { run(lent.front(), last, std::move(timer), call); },
             [&] {
                 lock.lock();
                 idle_.splice(idle_.end(), lent);
             });
}

void Streams::run(Slot& slot, Fence& last, Timer timer, const std::function<void(Lease&)>& call) {
    store_->device->make_current();
    if (slot.backlog.size() == max_backlog) finish_oldest(slot, Wait::backlog);
    if (last) slot.stream->follow(*last, Wait::state);
    const Fence start = timer ? slot.stream->record(true) : nullptr;

    Lease lease(store_, slot.stream);
    Lease* const outer = std::exchange(current_lease, &lease);
    and_then([&] { call(lease); },
             [&] {
                 current_lease = outer;
                 last = lease.work_->end(start != nullptr);
                 for (const auto& block : lease.blocks_) block->use_until(*slot.stream, last);
                 slot.backlog.push_back({start, last, std::move(timer)});
             });
}

void Streams::finish_oldest(Slot& slot, Wait why) {
    const Unfinished call = std::move(slot.backlog.front());
    slot.backlog.pop_front();
    call.end->wait(why);
    if (!call.timer) return;
    // A device gives intervals as floats, so each is measured from the last and not from the start of the run.
    const Clock::time_point start = slot.mark_time + call.start->since(*slot.mark);
    slot.mark_time = start + call.end->since(*call.start);
    slot.mark = call.end;
    call.timer(slot.number, start, slot.mark_time);
}

void Streams::await_state(const Fence& last) const {
    store_->device->make_current();
    if (last) last->wait(Wait::close);
}

void Streams::drain() {
    store_->device->make_current();
    for (Slot& slot : idle_) {
        while (!slot.backlog.empty()) finish_oldest(slot, Wait::drain);
    }
    store_->memory->trim();
    store_->staging->trim();
}

}  // namespace unshimmer::device
