// The checks that need the whole graph: its source, cycles, types and fields.

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "graph/load/expand.hpp"

namespace unshimmer::graph {
namespace {

using plugins::PortSpec;

constexpr auto any_type = "any";

/// What an output is known to carry.
struct Cargo {
    std::string type = any_type;
    std::set<std::string> fields;
    bool fields_known = false;
};

class Checker {
public:
    Checker(std::vector<Draft> drafts, const plugins::Registry& registry, Faults& faults)
        : drafts_(std::move(drafts)),
          registry_(registry),
          faults_(faults),
          cargo_(drafts_.size()),
          marks_(drafts_.size()) {}

    Graph check(const Place& file, const std::vector<Edge>& read_outside, bool needs_source) {
        std::vector<std::string> sources;
        for (std::size_t node = 0; node < drafts_.size(); ++node) {
            if (!drafts_[node].node.type->is_source()) continue;
            sources.push_back("`" + drafts_[node].node.name + "`");
            visit(node);
        }
        if (sources.size() > 1) {
            faults_.add(file / "nodes",
                        fmt::format("a graph has one source, but these are all sources: {}", fmt::join(sources, ", ")));
        }
        for (std::size_t node = 0; node < drafts_.size(); ++node) visit(node);
        if (sources.empty() && needs_source && faults_.empty()) {
            faults_.add(file / "nodes", "a graph needs a source, such as `read`");
        }
        faults_.throw_if_any();
        drop_unread(read_outside);
        return sorted();
    }

private:
    enum class Mark { unseen, open, done };

    /// Depth first, so that a node is checked and placed after those that feed it.
    void visit(std::size_t node) {
        if (marks_[node] == Mark::open) report_cycle(node);
        if (marks_[node] != Mark::unseen) return;
        marks_[node] = Mark::open;
        path_.push_back(node);
        for (const auto& edge : drafts_[node].node.inputs) {
            if (edge) visit(edge->node);
        }
        path_.pop_back();
        check_ports(node);
        marks_[node] = Mark::done;
        order_.push_back(node);
    }

    void report_cycle(std::size_t node) {
        std::vector<std::string> names{drafts_[node].node.name};
        for (auto step = path_.rbegin(); *step != node; ++step) names.push_back(drafts_[*step].node.name);
        faults_.add(drafts_[node].place,
                    fmt::format("these nodes form a cycle: {} -> {}", fmt::join(names, " -> "), names[0]));
    }

    Cargo arriving(const std::optional<Edge>& edge) const {
        return edge && marks_[edge->node] == Mark::done ? cargo_[edge->node][edge->port] : Cargo();
    }

    void check_ports(std::size_t index) {
        const Draft& draft = drafts_[index];
        const std::vector<PortSpec>& inputs = draft.node.type->inputs;
        for (std::size_t port = 0; port < inputs.size(); ++port) {
            check_input(draft, inputs[port], draft.node.inputs[port]);
        }
        for (const PortSpec& output : draft.node.type->outputs) {
            Cargo cargo{.fields_known = true};
            const auto like = std::ranges::find(inputs, output.type, &PortSpec::type);
            if (like != inputs.end()) cargo = arriving(draft.node.inputs[like - inputs.begin()]);
            if (output.type != any_type && std::exchange(cargo.type, output.type) != output.type &&
                like != inputs.end()) {
                cargo.fields_known = false;
            }
            cargo.fields.insert(output.fields.begin(), output.fields.end());
            cargo_[index].push_back(std::move(cargo));
        }
    }

    void check_input(const Draft& draft, const PortSpec& input, const std::optional<Edge>& edge) {
        const Cargo cargo = arriving(edge);
        const Place place = draft.place / "inputs" / input.name;
        if (input.type != any_type && cargo.type != any_type && input.type != cargo.type) {
            return faults_.add(place, fmt::format("expected {}, got {} from `{}`", input.type, cargo.type,
                                                  drafts_[edge->node].node.name));
        }
        for (const std::string& field : input.fields) {
            if (!cargo.fields_known || cargo.fields.contains(field)) continue;
            faults_.add(place, fmt::format("`{}` needs `{}`, which {} adds", draft.node.name, field,
                                           adders(input.type, field)));
        }
    }

    /// The kinds of node that can supply a field.
    std::string adders(const std::string& port_type, const std::string& field) const {
        const auto has_field = [&](const PortSpec& port) {
            return port.type == port_type && std::ranges::count(port.fields, field) > 0;
        };
        std::vector<std::string> names;
        for (const auto& [name, type] : registry_.types()) {
            if (std::ranges::any_of(type.outputs, has_field) && std::ranges::none_of(type.inputs, has_field)) {
                names.push_back("`" + name + "`");
            }
        }
        return names.empty() ? "no known node" : fmt::to_string(fmt::join(names, " or "));
    }

    /// Marks the outputs that nothing reads, and leaves out the nodes that were there only for those.
    void drop_unread(const std::vector<Edge>& read_outside) {
        for (Draft& draft : drafts_) {
            for (std::size_t port = 0; port < draft.node.type->outputs.size(); ++port) draft.node.unread.insert(port);
        }
        const auto mark_read = [&](const std::optional<Edge>& edge) {
            if (edge) drafts_[edge->node].node.unread.erase(edge->port);
        };
        const auto is_idle = [&](std::size_t index) {
            const GraphNode& node = drafts_[index].node;
            return drafts_[index].only_if_read && !node.type->is_source() &&
                   node.unread.size() == node.type->outputs.size();
        };
        std::ranges::for_each(read_outside, mark_read);
        for (const std::size_t index : std::views::reverse(order_)) {
            if (!is_idle(index)) std::ranges::for_each(drafts_[index].node.inputs, mark_read);
        }
        std::erase_if(order_, is_idle);
    }

    Graph sorted() {
        std::vector<std::size_t> positions(drafts_.size());
        Graph graph;
        for (const std::size_t index : order_) {
            positions[index] = graph.nodes.size();
            graph.heeded.merge(drafts_[index].settings);
            for (auto& edge : graph.nodes.emplace_back(std::move(drafts_[index].node)).inputs) {
                if (edge) edge->node = positions[edge->node];
            }
        }
        return graph;
    }

    std::vector<Draft> drafts_;
    const plugins::Registry& registry_;
    Faults& faults_;
    std::vector<std::vector<Cargo>> cargo_;  ///< by node and output
    std::vector<Mark> marks_;
    std::vector<std::size_t> path_, order_;
};

}  // namespace

Graph check_graph(const GraphFile& file, const plugins::Registry& registry, const LoadOptions& options,
                  Faults& faults) {
    Expansion expansion = expand(file, registry, options, faults);
    Graph graph = Checker(std::move(expansion.drafts), registry, faults)
                      .check(file.place, expansion.read_outside, expansion.needs_source);
    graph.heeded.merge(expansion.deciding);
    return graph;
}

Graph load_graph(const std::filesystem::path& file, const plugins::Registry& registry, const LoadOptions& options) {
    Faults faults;
    const auto read = read_graph_file(file, faults);
    if (!read) faults.throw_if_any();
    return check_graph(read.value(), registry, options, faults);
}

}  // namespace unshimmer::graph
