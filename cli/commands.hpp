#pragma once

#include "cli/command.hpp"

namespace unshimmer::cli {

Command restore_command();
Command steady_command();
Command degrade_command();
Command train_command();

Command enrol_command();
Command gallery_command();
Command verify_command();
Command identify_command();
Command evaluate_command();
Command calibrate_command();
Command merge_command();

Command run_command();
Command check_command();
Command nodes_command();
Command replay_command();
Command model_command();
Command devices_command();

/// In the order of the help.
inline std::vector<Command> all_commands() {
    return {
        restore_command(),  steady_command(),    degrade_command(), train_command(),

        enrol_command(),    gallery_command(),   verify_command(),  identify_command(),
        evaluate_command(), calibrate_command(), merge_command(),

        run_command(),      check_command(),     nodes_command(),   replay_command(),
        model_command(),    devices_command(),
    };
}

}  // namespace unshimmer::cli
