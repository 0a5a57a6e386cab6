#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "graph/faults.hpp"
#include "lib/files/names.hpp"
#include "lib/files/text.hpp"
#include "lib/recognise/gallery/change.hpp"

namespace unshimmer::cli {
namespace {

using files::printable;
using recognise::Gallery;

/// The file of each of a person's faces, by name.
using People = std::map<std::string, std::vector<std::string>>;

People people_of(const Gallery& gallery) {
    People people;
    for (const recognise::Entry& entry : gallery.entries) people[entry.name].push_back(entry.file);
    return people;
}

std::string size_text(const std::string& path, const Gallery& gallery) {
    return fmt::format("{}: people {}, faces {}", printable(path), people_of(gallery).size(), gallery.entries.size());
}

int list(const Arguments& arguments, const std::string& path) {
    if (arguments.has("name")) throw UsageError("`gallery list` takes no NAME");
    const Gallery gallery = recognise::read_gallery(path);
    std::vector<Value> people, missed;
    std::string text;
    for (const auto& [name, its_files] : people_of(gallery)) {
        people.push_back(Value::record({{"name", name}, {"faces", its_files.size()}, {"files", its_files}}));
        text += printable(name) + "\n";
        for (const std::string& file : its_files) text += fmt::format("  {}\n", printable(file));
    }
    for (const auto& [name, file, reason] : gallery.misses) {
        missed.push_back(Value::record({{"name", name}, {"file", file}, {"reason", reason}}));
        text += printable(fmt::format("left out: {}, {}: {}", name, file, reason)) + "\n";
    }
    print_result(arguments,
                 Value::record({{"path", path},
                                {"recogniser", gallery.recogniser.name},
                                {"people", people},
                                {"entries", gallery.entries.size()},
                                {"missed", missed}}),
                 text + size_text(path, gallery));
    return done;
}

/// The gallery's name for someone, which may be typed as `list` shows it.
std::string name_in(const Gallery& gallery, const std::string& path, const std::string& typed) {
    People known = people_of(gallery);
    for (const recognise::Miss& miss : gallery.misses) known.try_emplace(miss.name);
    std::string name = files::normal_name(typed);
    if (known.contains(name)) return name;

    std::vector<std::string> shown;
    for (const auto& person : known) {
        if (shown.emplace_back(printable(person.first)) == name) return person.first;
    }
    throw std::runtime_error(fmt::format(
        "{}: {}", path, graph::unknown_name("person", printable(name), shown, "`unshimmer gallery list` names them")));
}

int remove(const Arguments& arguments, const std::string& path) {
    if (!arguments.has("name")) throw UsageError("NAME is missing");
    recognise::recogniser_of_gallery(path);  // a wrong path is refused before any folder is made for it
    Value summary;
    std::string text;
    recognise::write_gallery(path, files::Existing::replace, [&] {
        Gallery gallery = recognise::read_gallery(path);
        const std::string name = name_in(gallery, path, *arguments.text("name"));
        const auto faces = std::ranges::count(gallery.entries, name, &recognise::Entry::name);
        recognise::remove_person(gallery, name);
        summary = Value::record({{"path", path},
                                 {"removed", name},
                                 {"faces", faces},
                                 {"people", people_of(gallery).size()},
                                 {"entries", gallery.entries.size()}});
        text =
            fmt::format("removed {}, with {}\n{}", printable(name), counted(faces, "face"), size_text(path, gallery));
        return gallery;
    });
    print_result(arguments, summary, text);
    return done;
}

int gallery(const Arguments& arguments) {
    const std::string action = *arguments.text("action"), path = *arguments.text("file");
    if (action == "list") return list(arguments, path);
    if (action == "remove") return remove(arguments, path);
    throw UsageError(graph::unknown_name("action", action, {"list", "remove"}));
}

}  // namespace

Command gallery_command() {
    return {.name = "gallery",
            .summary = "List the people in a gallery file, or remove one.",
            .operands = {{"action", "ACTION", "list or remove", Option::own, true},
                         {"file", "GALLERY", "a gallery file", Option::own, true},
                         {"name", "NAME", "the person to remove, as the list shows them", Option::own}},
            .options = {option::json},
            .examples = {"gallery list people.gallery", "gallery remove people.gallery ada"},
            .run = gallery};
}

}  // namespace unshimmer::cli
