#include "lib/media/stream/backlog.hpp"

#include <algorithm>
#include <utility>

namespace unshimmer::media {

namespace {

/// Enough for the seconds in which a sender shows its pace, even as raw 1080p.
constexpr std::size_t most_bytes = 256U << 20U;
constexpr std::int64_t most_frames = 1000;
constexpr std::size_t most_bytes_of_recording = 4U << 20U;

/// A reader that is this far behind cannot even decode the frames that it drops, or is stuck.
constexpr Seconds longest_wait{2};

std::size_t bytes_of(const arrival::Packet& packet) {
    constexpr std::size_t overhead = 512;
    return packet.data->size + overhead;
}

}  // namespace

void Backlog::add(Arrival news) {
    const std::scoped_lock lock(mutex_);
    append(std::move(news));
}

void Backlog::add_without_waiting(arrival::Packet packet) {
    const std::scoped_lock lock(mutex_);
    const auto is_stale = [&](const Arrival& each) {
        const auto* earlier = std::get_if<arrival::Packet>(&each);
        return earlier && earlier->is_video && packet.time - earlier->time > longest_wait;
    };
    const bool is_key = packet.is_video && packet.data->flags & AV_PKT_FLAG_KEY;
    if (bytes_ > most_bytes) {
        skip_video(true);
    } else if (is_key && std::ranges::any_of(waiting_, is_stale)) {
        skip_video(false);
    }
    append(std::move(packet));
}

bool Backlog::add_when_room(arrival::Packet packet, Sender sender, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto has_room = [&] {
        return bytes_ < (sender == Sender::recording ? most_bytes_of_recording : most_bytes) && frames_ < most_frames;
    };
    const bool waits = !has_room();
    if (changed_.wait(lock, stop, has_room)) append(std::move(packet));
    return waits;
}

std::optional<Arrival> Backlog::take(Seconds patience) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, patience, [this] { return !waiting_.empty(); })) return {};
    Arrival next = std::move(waiting_.front());
    waiting_.pop_front();
    forget(next);
    changed_.notify_all();
    return next;
}

bool Backlog::holds_video() const {
    const std::scoped_lock lock(mutex_);
    return frames_ > 0;
}

void Backlog::append(Arrival next) {
    if (const auto* packet = std::get_if<arrival::Packet>(&next)) {
        bytes_ += bytes_of(*packet);
        frames_ += packet->is_video;
    }
    waiting_.push_back(std::move(next));
    changed_.notify_all();
}

void Backlog::forget(const Arrival& gone) {
    if (const auto* packet = std::get_if<arrival::Packet>(&gone)) {
        bytes_ -= bytes_of(*packet);
        frames_ -= packet->is_video;
    }
}

void Backlog::skip_video(bool and_sound) {
    arrival::Skipped skipped{frames_};
    std::erase_if(waiting_, [&](const Arrival& each) {
        if (const auto* earlier = std::get_if<arrival::Skipped>(&each)) {
            skipped.frames += earlier->frames;
            return true;
        }
        const auto* packet = std::get_if<arrival::Packet>(&each);
        if (!packet) return std::holds_alternative<arrival::Fault>(each);
        if (!packet->is_video && !and_sound) return false;
        forget(each);
        return true;
    });
    append(skipped);
}

}  // namespace unshimmer::media
