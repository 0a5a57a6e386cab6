#pragma once

#include <atomic>

/// How SIGHUP, SIGINT and SIGTERM end the program: with status 130, and with no temporary file left behind.
namespace unshimmer::cli {

/// From now on, a signal removes every unfinished output and each `RemovedOnSignal`, and ends the program.
void handle_signals();

/// What the first signal does to a run. A second one abandons any run.
enum class OnSignal {
    end_input,  ///< it finishes the frames that it has read, and gives their results
    abandon,    ///< for a run whose result must be whole
    go_on       ///< for a short run that presents another's results
};

/// While one exists, a signal only asks the work to stop. If that is stuck, as on a pipe, the program ends anyway after
/// a while.
class OrderlyStop {
public:
    OrderlyStop();
    ~OrderlyStop();
    OrderlyStop(const OrderlyStop&) = delete;
    OrderlyStop& operator=(const OrderlyStop&) = delete;

    const std::atomic<bool>& requested() const;

    /// By a second signal, after which the program ends within a second.
    const std::atomic<bool>& insisted() const;
};

/// Names a temporary folder to remove if a signal ends the program. The path must outlast this.
class RemovedOnSignal {
public:
    explicit RemovedOnSignal(const char* path);
    ~RemovedOnSignal();
    RemovedOnSignal(const RemovedOnSignal&) = delete;
    RemovedOnSignal& operator=(const RemovedOnSignal&) = delete;

private:
    std::atomic<const char*>& place_;
};

}  // namespace unshimmer::cli
