#pragma once

#include <chrono>
#include <functional>

namespace unshimmer::network {

/// When one of a GPU's streams ran a pass.
struct PassTime {
    int stream;
    std::chrono::steady_clock::time_point start, end;
};

/// While it lives, this is told of each pass on a GPU that begins with one of this thread's calls.
class PassWatch {
public:
    explicit PassWatch(std::function<void(const PassTime&)> told);
    ~PassWatch();
    PassWatch(const PassWatch&) = delete;
    PassWatch& operator=(const PassWatch&) = delete;

    static void tell(const PassTime& time);

private:
    std::function<void(const PassTime&)> told_;
    const PassWatch* outer_;
};

}  // namespace unshimmer::network
