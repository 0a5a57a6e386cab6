#include "device/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace unshimmer::device {
namespace {

/// There are four sizes to an octave, so that pictures of many sizes share blocks and waste at most a fifth of one.
std::size_t block_size(std::size_t bytes) {
    const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 4, 512);
    return (bytes + step - 1) / step * step;
}

double mebibytes(std::size_t bytes) { return static_cast<double>(bytes) / (1U << 20U); }

}  // namespace

Block::Block(std::shared_ptr<Memory> pool, std::size_t bytes, Allocation allocation)
    : pool_(std::move(pool)), bytes_(bytes), piece_{std::move(allocation), {}} {
    const std::scoped_lock lock(pool_->mutex_);
    pool_->bytes_in_use_ += bytes_;
}

Block::~Block() {
    const std::scoped_lock lock(pool_->mutex_);
    pool_->bytes_in_use_ -= bytes_;
    pool_->idle_.emplace(bytes_, std::move(piece_));
}

void Block::use_until(const Stream& stream, Fence fence) {
    const std::scoped_lock lock(pool_->mutex_);
    piece_.last_uses[&stream] = std::move(fence);
}

std::shared_ptr<Block> Memory::take(std::size_t bytes) {
    const std::size_t size = block_size(bytes);
    Allocation allocation = take_idle(size);
    if (!allocation) allocation = device_->allocate(space_, size);
    if (!allocation) {
        trim();
        allocation = device_->allocate(space_, size);
    }
    if (allocation) return std::make_shared<Block>(shared_from_this(), size, std::move(allocation));

    const std::scoped_lock lock(mutex_);
    throw std::runtime_error(fmt::format(
        "{} is out of {}: {:.1f} MiB more are needed, and this run's tensors hold {:.1f} MiB; use fewer streams or "
        "threads, or smaller pictures",
        device_->name(), space_ == Space::device ? "memory" : "pinned host memory", mebibytes(bytes),
        mebibytes(bytes_in_use_)));
}

Allocation Memory::take_idle(std::size_t bytes) {
    const Wait why = space_ == Space::device ? Wait::reuse : Wait::staging;
    const auto is_over = [&](const auto& use) { return use.second->has_passed(why); };
    const std::scoped_lock lock(mutex_);
    for (auto [piece, end] = idle_.equal_range(bytes); piece != end; ++piece) {
        if (std::ranges::all_of(piece->second.last_uses, is_over))
            return std::move(idle_.extract(piece).mapped().allocation);
    }
    return nullptr;
}

void Memory::trim() {
    std::unique_lock lock(mutex_);
    const auto idle = std::exchange(idle_, {});
    lock.unlock();
    for (const auto& [size, piece] : idle) {
        for (const auto& [stream, fence] : piece.last_uses) fence->wait(Wait::shortage);
    }
}

}  // namespace unshimmer::device
