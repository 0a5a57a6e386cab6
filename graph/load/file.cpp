#include "graph/load/file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "graph/graph.hpp"
#include "graph/json.hpp"

namespace unshimmer::graph {
namespace {

constexpr int format_version = 1;

class Reader {
public:
    explicit Reader(Faults& faults) : faults_(faults) {}

    std::optional<GraphFile> graph(const Json& json, const Place& place) {
        if (!json.is_object()) {
            faults_.add(place, "this is not a graph, which is a JSON object with `version` and `nodes`");
            return {};
        }
        if (json.value("version", Json()) != format_version) {
            const bool later = json.value("version", Json()).is_number() && json["version"] > format_version;
            faults_.add(place / "version", later ? "this graph is for a later release of unshimmer"
                                                 : fmt::format("a graph needs \"version\": {}", format_version));
            if (later) return {};
        }
        allow_keys(json, place, {"$schema", "version", "description", "params", "help", "inputs", "outputs", "nodes"});

        GraphFile file{
            params(json, place), {}, links(json, "outputs", place), {}, place, links(json, "help", place, "text")};
        for (const Json& input : as_list(json, "inputs")) {
            if (expect(input.is_string(), input, place / "inputs", "a name")) file.inputs.push_back(input);
        }
        for (const auto& [name, entry] : members(json, "nodes", place).items()) {
            file.nodes.push_back(node(name, entry, place / "nodes" / name));
            if (entry.is_object()) expose(as_list(entry, "expose"), file.nodes.back(), file);
            if (std::ranges::count(file.inputs, name) > 0) {
                faults_.add(place / "nodes" / name, "the graph has an input of the same name");
            }
        }
        for (const Link& help : file.help) {
            if (!has(file.params, help.name))
                faults_.add(place / "help" / help.name, "the graph has no such parameter");
        }
        return file;
    }

private:
    NodeEntry node(const std::string& name, const Json& json, const Place& place) {
        NodeEntry entry{.name = name, .place = place};
        if (name.empty() || name.find_first_of("./") != std::string::npos) {
            faults_.add(place, "a node's name cannot be empty, or hold `.` or `/`");
        }
        if (!expect(json.is_object(), json, place, "an object with a `type`")) return entry;
        allow_keys(json, place, {"type", "description", "params", "expose", "inputs", "when"});

        const Json type = json.value("type", Json());
        const bool named = type.is_string() && !type.get<std::string>().empty();
        if (expect(named, type, place / "type", "the name of a kind of node")) entry.type = type;
        entry.params = params(json, place);
        entry.inputs = links(json, "inputs", place);
        for (const Json& condition : as_list(json, "when")) {
            if (condition == "read") {
                entry.only_if_read = true;
            } else {
                entry.when.push_back(to_value(condition));
            }
        }
        return entry;
    }

    /// To expose `x` as `y` is to give the node "x": "$y", and the graph a parameter `y` unless it has one.
    void expose(const Json& items, NodeEntry& entry, GraphFile& file) {
        const Place place = entry.place / "expose";
        for (const Json& item : items) {
            const Json names = item.is_string() ? Json{{item, item}} : item;
            if (!expect(names.is_object(), item, place, R"(a name, or {"its name": "the graph's name for it"})"))
                continue;
            for (const auto& [inner, outer] : names.items()) {
                if (!expect(outer.is_string(), outer, place / inner, "a name")) continue;
                if (has(entry.params, inner))
                    faults_.add(place / inner, "this is set twice; a default for it goes in the graph's own `params`");
                entry.params.push_back({inner, "$" + outer.get<std::string>()});
                if (!has(file.params, outer)) file.params.push_back({outer, {}});
            }
        }
    }

    static bool has(const std::vector<Field>& params, const std::string& name) {
        return std::ranges::count(params, name, &Field::key) > 0;
    }

    std::vector<Field> params(const Json& parent, const Place& place) {
        std::vector<Field> fields;
        for (const auto& [name, value] : members(parent, "params", place).items())
            fields.push_back({name, to_value(value)});
        return fields;
    }

    std::vector<Link> links(const Json& parent, const char* key, const Place& place,
                            const char* wanted = R"("node" or "node.port")") {
        std::vector<Link> found;
        for (const auto& [name, target] : members(parent, key, place).items()) {
            if (expect(target.is_string(), target, place / key / name, wanted)) {
                found.push_back({name, target});
            }
        }
        return found;
    }

    /// The object under `key`, or an empty one.
    const Json& members(const Json& parent, const char* key, const Place& place) {
        const auto found = parent.find(key);
        const bool usable = found != parent.end() && expect(found->is_object(), *found, place / key, "an object");
        return usable ? *found : none_;
    }

    /// The list under `key`, where one item may stand alone.
    static Json as_list(const Json& parent, const char* key) {
        const Json found = parent.value(key, Json::array());
        return found.is_array() ? found : Json::array({found});
    }

    void allow_keys(const Json& object, const Place& place, const std::vector<std::string>& keys) {
        for (const auto& [key, value] : object.items()) {
            if (std::ranges::count(keys, key) == 0) faults_.add_unknown(place, "key", key, keys);
        }
    }

    bool expect(bool holds, const Json& json, const Place& place, const char* wanted) {
        if (!holds) {
            const std::string got = json.is_array() ? "a list" : json.is_object() ? "an object" : json.dump();
            faults_.add(place, fmt::format("expected {}, got {}", wanted, json.is_null() ? "nothing" : got));
        }
        return holds;
    }

    Faults& faults_;
    const Json none_ = Json::object();
};

}  // namespace

std::optional<GraphFile> read_graph_file(const std::filesystem::path& path, Faults& faults) {
    try {
        return Reader(faults).graph(read_json(path), {path.string(), ""});
    } catch (const std::runtime_error& error) {
        faults.add({}, error.what());
        return {};
    }
}

std::filesystem::path find_graph(const std::string& name, const std::vector<std::filesystem::path>& folders,
                                 const Role& role) {
    const auto file_in = [&](const std::filesystem::path& folder) { return folder / (name + ".json"); };
    std::error_code error;
    for (const std::filesystem::path& folder : folders) {
        if (std::filesystem::exists(file_in(folder), error)) return file_in(folder);
    }
    if (std::filesystem::exists(file_in({}), error))
        throw SetupError(fmt::format("no {} `{}`; did you mean the file `{}.json`?", role.name, name, name));
    std::vector<std::string> known;
    for (const std::filesystem::path& folder : folders) {
        for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
            Faults ignored;
            const auto file = entry.path().extension() == ".json" ? read_graph_file(entry, ignored) : std::nullopt;
            if (file && (!role.inputs || file->takes(*role.inputs))) known.push_back(entry.path().stem().string());
        }
    }
    std::ranges::sort(known);
    throw SetupError(unknown_name(role.name, name, known, "for one of your own, name its .json file"));
}

}  // namespace unshimmer::graph
