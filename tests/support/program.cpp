#include "tests/support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/files.hpp"

namespace unshimmer::test {

Outcome run_program(const std::vector<std::string>& arguments, const std::function<void(int)>& meanwhile) {
    std::vector<std::string> words = arguments;
    words.insert(words.begin(), built_file("bin/unshimmer"));
    return run_command(std::move(words), meanwhile);
}

Outcome run_command(std::vector<std::string> words, const std::function<void(int)>& meanwhile) {
    const TemporaryFolder folder;
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (folder / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    pid_t process = 0;
    const int error = posix_spawn(&process, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), words[0]);

    if (meanwhile) meanwhile(process);
    int status = 0;
    waitpid(process, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(folder / "out"),
            read_file(folder / "err")};
}

}  // namespace unshimmer::test
