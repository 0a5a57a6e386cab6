#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "device/device.hpp"

namespace unshimmer::device {

/// A pool of a device's memory, or of pinned memory. A block that is dropped is taken again only once every stream that
/// used it has passed it, and dropping one never waits.
class Memory : public std::enable_shared_from_this<Memory> {
    struct Piece {
        Allocation allocation;
        std::map<const Stream*, Fence> last_uses;
    };

public:
    class Block {
    public:
        Block(std::shared_ptr<Memory> pool, std::size_t bytes, Allocation allocation);
        ~Block();
        Block(const Block&) = delete;
        Block& operator=(const Block&) = delete;

        void* data() const { return piece_.allocation.get(); }

        /// Says that `stream` may use it until `fence`.
        void use_until(const Stream& stream, Fence fence);

    private:
        std::shared_ptr<Memory> pool_;
        std::size_t bytes_;
        Piece piece_;
    };

    Memory(std::shared_ptr<Device> device, Space space) : device_(std::move(device)), space_(space) {}

    /// Throws, with the way out, if there is not enough even after `trim`.
    std::shared_ptr<Block> take(std::size_t bytes);

    /// Waits for the readers of the idle blocks, and gives those back to the device.
    void trim();

private:
    Allocation take_idle(std::size_t bytes);

    std::shared_ptr<Device> device_;
    Space space_;
    std::mutex mutex_;
    std::multimap<std::size_t, Piece> idle_;  ///< by size, and the oldest first
    std::size_t bytes_in_use_ = 0;
};

using Block = Memory::Block;

}  // namespace unshimmer::device
