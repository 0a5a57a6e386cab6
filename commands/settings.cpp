#include "commands/settings.hpp"

#include <fmt/format.h>

namespace unshimmer::commands {
namespace {

void refuse(const graph::Settings& given, const Names& names, const std::string& why) {
    for (const std::string& name : names) {
        if (given.contains(name)) throw UsageError(fmt::format("--{} {}", name, why));
    }
}

}  // namespace

bool is_on(const graph::Settings& given, const std::string& name) {
    if (!given.contains(name)) return false;
    const Value& value = given.at(name);
    return value.kind() == Kind::boolean ? value.as<bool>() : !value.is_nothing() && text_of(given, name) != "false";
}

std::string text_of(const graph::Settings& given, const std::string& name, const std::string& fallback) {
    const auto found = given.find(name);
    return found != given.end() && found->second.kind() == Kind::text ? found->second.as<std::string>() : fallback;
}

graph::Settings restoring(const graph::Settings& given) {
    if (is_on(given, "branches") && !is_on(given, "faces")) throw UsageError("--branches needs --faces DIR");
    if (given.contains("output") || !(given.contains("faces") || given.contains("export"))) return {};
    refuse(given, {"blend", "scale", "codec", "quality", "lossless"}, "needs -o OUTPUT, as it changes no still");
    return {{"stills_only", true}};
}

graph::Settings degrading(const graph::Settings& given) {
    const std::string method = text_of(given, "method", "turbulence");
    if (method == "elastic") {
        for (const Names& names : {of_air, of_filming, of_path}) refuse(given, names, "is for --method turbulence");
        return {{"elastic", true}};
    }
    if (method != "turbulence") throw UsageError("--method is turbulence or elastic, not " + method);
    if (!is_on(given, "elastic")) refuse(given, {"preset"}, "is for --method elastic");
    if (given.contains("cn2")) {
        refuse(given, of_air, "follows from --cn2; give only one of them");
    } else {
        refuse(given, of_path, "needs --cn2");
    }
    return {};
}

Value with_face_counts(Value summary) {
    for (const char* promised : {"faces", "tracks"}) {
        if (!summary.has(promised)) summary = summary.with(promised, 0);
    }
    return summary;
}

}  // namespace unshimmer::commands
