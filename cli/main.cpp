#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <csignal>
#include <cstring>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/manual.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"
#include "cli/signals.hpp"
#include "graph/faults.hpp"
#include "lib/files/address.hpp"

namespace unshimmer::cli {
namespace {

constexpr auto summary = "restores and recognises faces filmed through atmospheric turbulence";

std::string overview(const std::vector<Command>& commands) {
    std::string text = fmt::format("unshimmer {}.\n\nUsage: unshimmer COMMAND [ARGUMENTS]\n\n", summary);
    for (const Command& command : commands) text += fmt::format("  {:<10}{}\n", command.name, command.summary);
    return text + "\n`unshimmer COMMAND --help` gives a command's options and examples.\n";
}

void prepare_process() {
    // OpenCV's log only repeats errors that nodes report, and the engine's threads are the only ones that compute.
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    cv::setNumThreads(1);
    // A freed frame's memory then serves the next frame, where the kernel would take it back and clear it.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file size is an error like a full disk
    handle_signals();
}

/// A message about a wrong command line may quote any word of it.
std::string without_secrets_of(const std::vector<std::string>& words, std::string message) {
    for (const std::string& word : words) {
        if (const std::size_t start = word.find("://"); start != std::string::npos)
            boost::replace_all(message, word.substr(start), files::without_secrets(word.substr(start)));
    }
    return message;
}

int show(const std::string& text) {
    fmt::print("{}", text);
    return done;
}

Arguments parsed(const Command& command, const std::vector<Option>& options,
                 const std::vector<std::string>& words) try {
    return {command, options, words};
} catch (const UnknownOption&) {
    check_named_graph(command, words);
    throw;
}

int run(std::vector<std::string> words) {
    const std::vector<Command> commands = all_commands();
    if (words.empty()) {
        fmt::print(stderr, "{}", overview(commands));
        return wrong_command;
    }
    if (words[0] == "--version") return show("unshimmer " UNSHIMMER_VERSION "\n");
    if (words[0] == "--man-page") return show(man_page(summary, commands));
    if (words[0] == "--bash-completion") return show(bash_completion(commands));
    if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
        if (words.size() == 1) return show(overview(commands));
        words = {words[1], "--help"};
    }
    const auto command = std::ranges::find(commands, words[0], &Command::name);
    if (command == commands.end())
        throw UsageError(graph::unknown_name("command", words[0], graph::names_of(commands)));
    try {
        words.erase(words.begin());
        const std::vector<Option> options = options_of(*command, words);
        const Arguments arguments = parsed(*command, options, words);
        return arguments.has("help") ? show(help_for(*command, shown(options))) : command->run(arguments);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}\nsee `unshimmer {} --help`", error.what(), command->name));
    }
}

}  // namespace
}  // namespace unshimmer::cli

int main(int argc, char** argv) {
    using namespace unshimmer::cli;
    prepare_process();
    try {
        const int status = run({argv + 1, argv + argc});
        if (std::ferror(stdout) != 0) return input_failed;  // which was told when it happened
        if (std::fflush(stdout) == 0) return status;
        tell(fmt::format("cannot write the result: {}", std::strerror(errno)));
        return input_failed;
    } catch (const Interrupted&) {
        tell("interrupted");
        return interrupted;
    } catch (const std::exception& error) {
        tell(without_secrets_of({argv + 1, argv + argc}, error.what()));
        return wrong_command;
    }
}
