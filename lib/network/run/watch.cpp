#include "lib/network/run/watch.hpp"

#include <utility>

namespace unshimmer::network {

namespace {

thread_local const PassWatch* current = nullptr;

}  // namespace

PassWatch::PassWatch(std::function<void(const PassTime&)> told)
    : told_(std::move(told)), outer_(std::exchange(current, this)) {}

PassWatch::~PassWatch() { current = outer_; }

void PassWatch::tell(const PassTime& time) {
    if (current) current->told_(time);
}

}  // namespace unshimmer::network
