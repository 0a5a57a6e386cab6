#include "plugins/node_type.hpp"

#include <fmt/format.h>

#include <iterator>
#include <sstream>

namespace unshimmer::plugins {
namespace {

std::string text_of(const char* text) { return text ? text : ""; }

std::vector<std::string> words_of(const char* text) {
    std::istringstream words(text_of(text));
    return {std::istream_iterator<std::string>(words), {}};
}

void require(bool holds, const char* rule) {
    if (!holds) throw std::runtime_error(rule);
}

/// The items of a list that ends with NULL.
template <class T>
std::vector<T> items_of(const T* const* list) {
    std::vector<T> items;
    for (; list && *list; ++list) {
        require((*list)->size >= sizeof(T) && (*list)->name, "a parameter or port lacks its size or its name");
        for (const T& other : items) {
            require(std::string_view(other.name) != (*list)->name, "two parameters or ports share a name");
        }
        items.push_back(**list);
    }
    return items;
}

ParamSpec spec_of(const us_param& param) {
    require(param.type >= US_PARAM_BOOLEAN && param.type <= US_PARAM_ANY, "a parameter has an unknown type");
    return {param.name,
            text_of(param.help),
            text_of(param.unit),
            static_cast<ParamType>(param.type),
            Value::borrow(param.fallback),
            param.required != 0,
            param.bounded ? std::optional(Range{param.min, param.max}) : std::nullopt,
            words_of(param.choices),
            param.file_use == US_READS    ? reads
            : param.file_use == US_WRITES ? writes
                                          : no_file};
}

PortSpec spec_of(const us_port& port) {
    require(port.type != nullptr, "a port has no type");
    return {port.name, port.type, words_of(port.fields), port.optional != 0};
}

const char* name_of(const us_node& node) {
    require(node.size >= sizeof node && node.name, "a node lacks its size or its name");
    return node.name;
}

}  // namespace

NodeType::NodeType(const us_node& declared, std::string plugin_name)
    : name(name_of(declared)),
      help(text_of(declared.help)),
      plugin(std::move(plugin_name)),
      concurrency(static_cast<Concurrency>(declared.concurrency)),
      blocking(declared.blocking != 0),
      hooks(declared) {
    try {
        for (const us_param& param : items_of(hooks.params)) params.push_back(spec_of(param));
        for (const us_port& port : items_of(hooks.outputs)) outputs.push_back(spec_of(port));
        for (const us_port& port : items_of(hooks.inputs)) {
            if (port.mapped) {
                require(!mapped_input && !is_ordered(), "only one input can be mapped, and not in an ordered node");
                mapped_input = inputs.size();
            }
            inputs.push_back(spec_of(port));
        }
        require(hooks.process != nullptr, "it has no `process`");
        require(hooks.concurrency >= US_PARALLEL && hooks.concurrency <= US_SERIAL, "its concurrency is unknown");
        require(is_ordered() || (!hooks.open && !hooks.close), "only an ordered node can have `open` and `close`");
        require(is_ordered() || !is_source(), "a source must be serial");
        require(is_source() == inputs.empty(), "a node needs either inputs or, as a source, `clips`");
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("node `{}`: {}", name, error.what()));
    }
}

}  // namespace unshimmer::plugins
