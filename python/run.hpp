#pragma once

#include <thread>
#include <unshimmer/command.hpp>

#include "python/mailbox.hpp"

namespace unshimmer::python {

/// What Python wants to hear of, besides warnings and the end.
struct Wishes {
    bool results = false;
    bool events = false;
};

/// A command or an engine on a thread of its own. Its callbacks, its result and its errors all become messages.
class Run {
public:
    /// The supplied clips are numbered from 0: those of `input`, and then those of `references`.
    static std::unique_ptr<Run> of_command(std::string name, CommandOptions options, Wishes wishes);

    static std::unique_ptr<Run> of_engine(std::filesystem::path graph, EngineOptions options, Wishes wishes);

    ~Run() { close(); }

    Mailbox& mailbox() { return mailbox_; }

    /// As CommandOptions::end_input.
    void end_input() { end_input_.request_stop(); }

    /// Stops the run, and waits for its last message.
    void close();

private:
    Run() = default;

    void listen(EngineOptions& options, Wishes wishes);
    void start(std::function<Value()> work);

    std::stop_source end_input_, stop_;
    Mailbox mailbox_{end_input_.get_token(), stop_.get_token()};
    std::thread thread_;
};

}  // namespace unshimmer::python
