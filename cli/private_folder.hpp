#pragma once

#include "cli/signals.hpp"
#include "commands/private_folder.hpp"

namespace unshimmer::cli {

/// One that is also removed if a signal ends the program.
class PrivateFolder : public commands::PrivateFolder {
public:
    using commands::PrivateFolder::PrivateFolder;

private:
    RemovedOnSignal removed_{path().c_str()};
};

}  // namespace unshimmer::cli
