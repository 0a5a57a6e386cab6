#pragma once

#include "cli/command.hpp"

namespace unshimmer::cli {

/// A command's own options, those of every command that runs a graph, and one for each parameter of its graphs. With
/// `words`, that includes the graph, the method and the plugins that they name.
std::vector<Option> options_of(const Command& command, const std::vector<std::string>& words = {});

/// Throws graph::SetupError if the graph or the method that `words` name is at fault, which may be why an option is
/// unknown.
void check_named_graph(const Command& command, const std::vector<std::string>& words);

/// Only those that the help shows.
std::vector<Option> shown(std::vector<Option> options);

using Names = std::vector<std::string>;

Names joined(std::initializer_list<Names> lists);

/// Parameters that more than one command lists.
namespace listed {

inline const Names reading{"start",        "end",   "exclude-frames", "sequence", "rate",     "stream",
                           "pixel-aspect", "shard", "live",           "timeout",  "reconnect"};
inline const Names finding{"aligned", "roi", "box", "track", "faces-from", "export", "detector", "precision"};
inline const Names writing{"codec", "quality", "lossless", "resume"};

}  // namespace listed

/// Options that more than one command has, and no graph declares.
namespace option {

inline const Option input{"input", "INPUT", "a picture, a video, a folder, a URL, a camera or a named pipe",
                          Option::setting, true};
inline const Option output{"output,o", "OUTPUT", "the file or folder to write", Option::setting, true};
inline const Option overwrite{"overwrite", "", "replace outputs that exist"};
inline const Option graph{"graph", "FILE", "a graph to run in place of the command's own", Option::own};
inline const Option set{"set", "NAME=VALUE", "set a graph's parameter, or NODE.PARAMETER", Option::repeated};
inline const Option plugins{"plugins", "DIR", "look for plugins here first", Option::repeated};
inline const Option threads{"threads", "N", "how many threads compute (default: one for each core)", Option::own};
inline constexpr long max_threads = 256, max_streams = 32;
inline const Option json{"json", "", "print the result as one JSON object", Option::own};

}  // namespace option
}  // namespace unshimmer::cli
