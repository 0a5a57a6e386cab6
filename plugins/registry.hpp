#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "plugins/node_type.hpp"

namespace unshimmer::plugins {

/// The kinds of node that have been loaded. A plugin stays in the process once it is loaded.
class Registry {
public:
    /// Loads a plugin whole or not at all, and throws with its path and the cause. Of two nodes that share a name the
    /// first stays, and `faults` says so.
    void load(const std::filesystem::path& file);

    /// Loads each shared library in a folder, in the order of their names. What cannot be loaded goes to `faults`.
    void load_folder(const std::filesystem::path& folder);

    /// Adds the nodes of a plugin that is already in the process. `origin` names it in messages.
    void add(const us_plugin& plugin, const std::string& origin);

    /// Marks every node so far as a third party's, so that its messages name its plugin.
    void mark_third_party();

    /// Null if there is no such node.
    const NodeType* find(const std::string& name) const;

    const std::map<std::string, NodeType>& types() const { return types_; }
    const std::vector<std::string>& faults() const { return faults_; }

private:
    std::map<std::string, NodeType> types_;
    std::set<const us_plugin*> added_;
    std::vector<std::string> faults_;
};

}  // namespace unshimmer::plugins
