#include "graph/run/join.hpp"

#include <algorithm>

namespace unshimmer::graph {

void Join::deliver(std::int64_t tick, std::size_t port, const Value& value) {
    slot(tick).values[port] = value;
    --slot(tick).missing;
}

std::optional<Join::Parcel> Join::take(bool ended) {
    const std::int64_t added = first_ + std::ssize(slots_);
    while (joined_ < added && slot(joined_).missing == 0) ++joined_;
    const std::int64_t last = ended ? std::min(next_ + window_.future, added - 1) : next_ + window_.future;
    if (next_ == added || last >= joined_) return {};

    Parcel parcel{next_, {static_cast<int>(next_ - first_), static_cast<int>(last - next_)}, {}};
    parcel.inputs.reserve(ports_ * static_cast<std::size_t>(last + 1 - first_));
    for (std::int64_t tick = first_; tick <= last; ++tick) {
        parcel.inputs.insert(parcel.inputs.end(), slot(tick).values.begin(), slot(tick).values.end());
    }
    if (++next_ - first_ > window_.past) {
        slots_.pop_front();
        ++first_;
    }
    return parcel;
}

}  // namespace unshimmer::graph
