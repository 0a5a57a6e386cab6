#include "python/mailbox.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <system_error>

namespace unshimmer::python {

Mailbox::Mailbox(std::stop_token end_input, std::stop_token stop)
    : end_input_(std::move(end_input)),
      stop_(std::move(stop)),
      descriptor_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE)) {
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a run");
}

Mailbox::~Mailbox() { close(descriptor_); }

void Mailbox::post(Topic topic, Value content) {
    constexpr std::size_t room = 2;
    std::unique_lock lock(mutex_);
    if (topic == Topic::result && !changed_.wait(lock, stop_, [this] { return messages_.size() < room; })) return;
    messages_.push_back({topic, std::move(content)});
    eventfd_write(descriptor_, 1);
}

Frame Mailbox::ask(std::size_t clip) {
    post(Topic::wanted, clip);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, end_input_, [this] { return given_.has_value(); });
    return std::exchange(given_, std::nullopt).value_or(Frame());
}

std::optional<Message> Mailbox::take() {
    const std::scoped_lock lock(mutex_);
    if (eventfd_t one = 0; eventfd_read(descriptor_, &one) != 0) return std::nullopt;
    Message first = std::move(messages_.front());
    messages_.pop_front();
    changed_.notify_all();
    return first;
}

void Mailbox::give(Frame frame) {
    const std::scoped_lock lock(mutex_);
    given_ = std::move(frame);
    changed_.notify_all();
}

}  // namespace unshimmer::python
