#pragma once

#include <unshimmer/abi.h>

#include "device/streams.hpp"

namespace unshimmer::device {

/// An immutable array that is made on one side, and copied to the other when it is first mapped there. Any thread may
/// use it.
class Tensor {
public:
    using Owner = std::unique_ptr<void, us_free>;

    /// One whose data are on the host, and last as long as `owner`.
    Tensor(const us_tensor& view, Owner owner);

    /// One for its maker to fill through `data`: on the lease's device, or with no lease on the host.
    Tensor(const us_tensor& layout, Lease* lease, void*& data);

    /// With the side on which it was made, and no data.
    const us_tensor& layout() const { return layout_; }

    /// Waits only if it was made on a device.
    us_tensor on_host();

    /// For the work that is queued under this lease. It waits for nothing but memory.
    us_tensor on_device(Lease& lease);

private:
    /// The tensor in the memory of one run.
    struct Copy {
        std::shared_ptr<Store> store;
        std::shared_ptr<Block> block;
        std::shared_ptr<Work> writer;
    };

    void* allocate_on_host();
    const void* host_data();
    Copy upload(Lease& lease);

    us_tensor layout_;
    std::size_t bytes_;
    std::mutex mutex_;
    Owner owner_{nullptr, nullptr};
    const void* host_data_ = nullptr;
    std::vector<Copy> copies_;  ///< of one that was made on a device, the original is first
};

}  // namespace unshimmer::device
