#pragma once

#include <string>
#include <vector>

namespace unshimmer::graph {

/// A place in a graph file, such as "restore.json: nodes.sharp.params.forks".
struct Place {
    std::string file;
    std::string path;

    Place operator/(const std::string& key) const { return {file, path.empty() ? key : path + "." + key}; }
};

/// All that is wrong with a graph, to be reported together.
class Faults {
public:
    void add(const Place& place, const std::string& message);

    /// For a name that is not among `known`: suggests the nearest of them, or else lists them.
    void add_unknown(const Place& place, const std::string& what, const std::string& name,
                     const std::vector<std::string>& known);

    bool empty() const { return lines_.empty(); }

    /// Throws SetupError if there are any.
    void throw_if_any() const;

private:
    std::vector<std::string> lines_;
};

/// "there is no WHAT `NAME`", with the nearest of `known`, or else a list of them and any other `way_out`.
std::string unknown_name(const std::string& what, const std::string& name, const std::vector<std::string>& known,
                         const std::string& way_out = "");

/// The same for a kind of node, which may be a plugin's that was not loaded.
std::string unknown_node_type(const std::string& name, const std::vector<std::string>& known);

/// The name of each item.
template <class Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(item.name);
    return names;
}

/// The keys of a map.
template <class Map>
std::vector<std::string> keys_of(const Map& map) {
    std::vector<std::string> keys;
    keys.reserve(map.size());
    for (const auto& [key, value] : map) keys.push_back(key);
    return keys;
}

}  // namespace unshimmer::graph
