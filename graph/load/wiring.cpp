#include "graph/load/wiring.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace unshimmer::graph {

void Wiring::add_node(const std::string& name, std::size_t index, const plugins::NodeType& type) {
    Entry& entry = entries_[name] = {.node = index};
    for (const plugins::PortSpec& port : type.outputs) entry.ports.push_back({port.name});
}

void Wiring::add_relays(const std::string& name, std::vector<Relay> ports, bool open) {
    entries_[name] = {.ports = std::move(ports), .open = open};
}

void Wiring::mark_chosen(const std::string& name, const std::string& role, const Place& outputs) {
    entries_.at(name).role = role;
    entries_.at(name).outputs = outputs;
}

void Wiring::add_faulty(const std::string& name) { add_relays(name, {}, /*open=*/true); }

std::optional<Edge> Wiring::follow(Reference reference) const {
    for (std::set<const Relay*> passed;;) {
        const std::size_t dot = reference.target.find('.');
        const std::string name = reference.target.substr(0, dot);
        const auto found = entries_.find(reference.prefix + name);
        if (found == entries_.end()) {
            faults_.add_unknown(reference.place, "node", name, names_within(reference.prefix));
            return {};
        }
        const Entry& entry = found->second;

        const std::string port_name = dot == std::string::npos ? "" : reference.target.substr(dot + 1);
        const auto port =
            port_name.empty() ? entry.ports.begin() : std::ranges::find(entry.ports, port_name, &Relay::name);
        if (port == entry.ports.end()) {
            if (!entry.open) report_missing(entry, name, port_name, reference.place);
            return {};
        }
        if (entry.node) return Edge{*entry.node, static_cast<std::size_t>(port - entry.ports.begin())};
        if (!port->reference) return {};
        if (!passed.insert(&*port).second) {
            faults_.add(reference.place, fmt::format("`{}` feeds itself", name));
            return {};
        }
        reference = *port->reference;
    }
}

void Wiring::report_missing(const Entry& entry, const std::string& name, const std::string& port,
                            const Place& place) const {
    if (!entry.role.empty()) {
        faults_.add(entry.outputs, fmt::format("as the `{}` of this run, this graph needs {}", entry.role,
                                               port.empty() ? "an output" : "the output `" + port + "`"));
    } else if (entry.ports.empty()) {
        faults_.add(place, fmt::format("`{}` has no outputs", name));
    } else {
        faults_.add_unknown(place, "output", port, names_of(entry.ports));
    }
}

std::vector<std::string> Wiring::names_within(const std::string& prefix) const {
    std::vector<std::string> names;
    for (const auto& [name, entry] : entries_) {
        if (name.starts_with(prefix) && name.find('/', prefix.size()) == std::string::npos) {
            names.push_back(name.substr(prefix.size()));
        }
    }
    return names;
}

}  // namespace unshimmer::graph
