#include "device/tensor.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <stdexcept>

namespace unshimmer::device {
namespace {

/// Throws unless it describes a tensor.
std::size_t bytes_of(const us_tensor& layout) {
    constexpr std::array<std::size_t, US_F16 + 1> element_bytes{1, 1, 2, 2, 4, 4, 8, 2};
    constexpr std::size_t most_bytes = std::size_t{1} << 56U;
    if (layout.size < sizeof layout || layout.element < US_U8 || layout.element > US_F16 || layout.rank < 1 ||
        layout.rank > US_MAX_RANK) {
        throw std::invalid_argument("a tensor needs its size, a known element, and 1 to 8 axes");
    }
    std::size_t bytes = element_bytes[layout.element];
    for (const std::int64_t length : std::span(layout.shape, layout.rank)) {
        if (length < 1 || static_cast<std::size_t>(length) > most_bytes / bytes) {
            throw std::invalid_argument("a tensor cannot have an axis of length " + std::to_string(length));
        }
        bytes *= length;
    }
    return bytes;
}

us_tensor placed(us_tensor layout, int side, const void* data) {
    layout.device = side;
    layout.data = data;
    return layout;
}

}  // namespace

Tensor::Tensor(const us_tensor& view, Owner owner)
    : layout_(placed(view, US_HOST, nullptr)), bytes_(bytes_of(view)), owner_(std::move(owner)), host_data_(view.data) {
    if (view.device != US_HOST || !view.data) throw std::invalid_argument("the tensor's data are not on the host");
}

Tensor::Tensor(const us_tensor& layout, Lease* lease, void*& data)
    : layout_(placed(layout, lease ? lease->device_index() : US_HOST, nullptr)), bytes_(bytes_of(layout)) {
    if (!lease) {
        host_data_ = data = allocate_on_host();
        return;
    }
    const Copy& original = copies_.emplace_back(lease->store(), lease->store()->memory->take(bytes_), lease->work());
    lease->use(original.block);
    data = original.block->data();
}

void* Tensor::allocate_on_host() {
    owner_ = Owner(new std::byte[bytes_], [](void* data) { delete[] static_cast<std::byte*>(data); });
    return owner_.get();
}

us_tensor Tensor::on_host() {
    if (layout_.device == US_HOST) return placed(layout_, US_HOST, host_data_);
    const std::scoped_lock lock(mutex_);
    return placed(layout_, US_HOST, host_data());
}

const void* Tensor::host_data() {
    if (host_data_) return host_data_;
    const auto& [store, block, writer] = copies_.front();
    // The thread waits for the writer, and not the stream, which would hold up every other download.
    writer->fence()->wait(Wait::result);
    const auto staging = store->staging->take(bytes_);
    store->downloads->download(staging->data(), block->data(), bytes_);
    store->downloads->record(false)->wait(Wait::download);
    return host_data_ = std::memcpy(allocate_on_host(), staging->data(), bytes_);
}

us_tensor Tensor::on_device(Lease& lease) {
    const std::scoped_lock lock(mutex_);
    auto copy = std::ranges::find(copies_, lease.store(), &Copy::store);
    if (copy == copies_.end()) copy = copies_.insert(copy, upload(lease));
    if (&copy->writer->stream() != &lease.stream()) lease.stream().follow(*copy->writer->fence(), Wait::input);
    lease.use(copy->block);
    return placed(layout_, lease.device_index(), copy->block->data());
}

Tensor::Copy Tensor::upload(Lease& lease) {
    const void* const source = host_data();
    const auto block = lease.store()->memory->take(bytes_);
    const auto staging = lease.store()->staging->take(bytes_);
    std::memcpy(staging->data(), source, bytes_);
    lease.stream().upload(block->data(), staging->data(), bytes_);

    // Others wait for the copy alone, and not for the rest of this call's work.
    const auto copying = lease.work()->part();
    staging->use_until(lease.stream(), copying->end(false));
    return {lease.store(), block, copying};
}

}  // namespace unshimmer::device
