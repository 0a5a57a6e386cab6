#pragma once

#include <chrono>
#include <optional>

/// Reading an input that is no file. A `Connection` opens it, a `Receiver` takes its packets as they come and
/// reconnects it, and a `StreamReader` decodes them.
namespace unshimmer::media {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

struct StreamOptions {
    Seconds timeout{10};       ///< how long it may send no video
    Seconds reconnect{60};     ///< how long one that was lost is tried again
    std::optional<bool> live;  ///< in place of what its kind and its pace say
};

/// What is behind a stream.
enum class Sender {
    live,       ///< a camera, which will not wait
    recording,  ///< which waits for its reader
    unknown     ///< only its pace will tell
};

}  // namespace unshimmer::media
