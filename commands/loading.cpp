#include "commands/loading.hpp"

namespace unshimmer::commands {

graph::Graph load_auxiliary(const std::string& name, const graph::Settings& more, const plugins::Registry& registry,
                            graph::LoadOptions options) {
    const auto file = graph::find_graph(name, options.folders);
    std::set<std::string> shared;
    for (auto& [key, parameter] : graph::parameters_of(file, registry, {{}, options.folders, true})) {
        if (!parameter.own || more.contains(key)) continue;
        shared.insert(key);
        shared.merge(parameter.targets);
    }
    std::erase_if(options.settings, [&](const auto& setting) {
        return !more.contains(setting.first) && !shared.contains(setting.first);
    });
    options.may_be_unused.merge(shared);
    return graph::load_graph(file, registry, options);
}

}  // namespace unshimmer::commands
