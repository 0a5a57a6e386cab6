#include "cli/evidence/case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/command.hpp"
#include "cli/evidence/record.hpp"
#include "cli/evidence/report.hpp"
#include "cli/private_folder.hpp"
#include "commands/safeguards.hpp"
#include "lib/files/address.hpp"
#include "lib/files/sha256.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;
using files::Existing;
using graph::Json;

constexpr auto list_name = "SHA256SUMS", page_name = "page.html";

/// SHA-256 by name below the case's folder. What is no regular file, such as a link, has none.
using Hashes = std::map<std::string, std::string>;

/// Desktops leave these in any folder that is looked at.
bool is_litter(const std::string& name) {
    return name == ".DS_Store" || name == "Thumbs.db" || name == "desktop.ini" || name.starts_with("._");
}

Hashes hashes_in(const fs::path& folder) {
    Hashes hashes;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const fs::path name = entry.path().lexically_relative(folder);
        if (fs::is_directory(entry.symlink_status()) || name == list_name || is_litter(name.filename())) continue;
        hashes[name] = fs::is_regular_file(entry.symlink_status()) ? files::sha256_of_file(entry) : "";
    }
    return hashes;
}

/// A name as `sha256sum` writes it.
std::string escaped(const std::string& name) {
    std::string text;
    for (const char c : name) text += c == '\\' ? "\\\\" : c == '\n' ? "\\n" : c == '\r' ? "\\r" : std::string(1, c);
    return text;
}

std::string list_of(const Hashes& hashes) {
    std::string list;
    for (const auto& [name, hash] : hashes)
        list += fmt::format("{}{}  {}\n", escaped(name) == name ? "" : "\\", hash, escaped(name));
    return list;
}

/// With the names left escaped.
Hashes hashes_listed(const std::string& list) {
    Hashes hashes;
    std::istringstream lines(list);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with('\\')) line.erase(0, 1);
        if (const std::size_t gap = line.find("  "); gap != line.npos)
            hashes[line.substr(gap + 2)] = line.substr(0, gap);
    }
    return hashes;
}

std::vector<std::string> differences(const Hashes& expected, const Hashes& found) {
    std::vector<std::string> lines;
    for (const auto& [name, hash] : expected) {
        if (!found.contains(name)) {
            lines.push_back(name + ": is missing from the case");
        } else if (found.at(name) != hash) {
            lines.push_back(name + ": has changed since the case was made");
        }
    }
    for (const auto& [name, hash] : found) {
        if (!expected.contains(name)) lines.push_back(name + ": has been added to the case");
    }
    return lines;
}

/// Those that only a person looks at, so that a replay would miss no change to them.
Hashes shown_files(Hashes hashes) {
    std::erase_if(hashes,
                  [](const auto& file) { return file.first != page_name && !file.first.starts_with("stills/"); });
    return hashes;
}

/// Files to copy, which keep their places below the deepest folder that holds them all.
class Copies {
public:
    /// Makes that folder one that holds this path too.
    void span(const fs::path& path) {
        if (root_.empty()) root_ = path.parent_path();
        while (!is_within(path.parent_path(), root_)) root_ = root_.parent_path();
    }

    void add(const Json& file) {
        const std::string path = file.at("path");
        if (file.contains("changed")) throw std::runtime_error(path + " changed during the run");
        span(full_path(path));
        if (!file.at("sha256").is_null()) files_[path] = file.at("sha256");
    }

    void copy_to(const fs::path& folder) const {
        for (const auto& [path, sha256] : files_) {
            const fs::path copy = Move{root_, folder}.of(full_path(path));
            fs::create_directories(copy.parent_path());
            fs::copy_file(path, copy, fs::copy_options::skip_existing);
            if (files::sha256_of_file(copy) != sha256) throw std::runtime_error(path + " has changed since the run");
        }
    }

    std::string root() const { return root_; }

private:
    fs::path root_;
    std::map<std::string, std::string> files_;
};

/// Leaves out what one run made only for the next. Gives the folders that the two kinds came from.
Json copy_files(const std::vector<Json>& runs, const std::set<fs::path>& input_folders, const fs::path& folder) {
    Copies inputs, outputs;
    for (const fs::path& path : input_folders) inputs.span(path);  // clips and people are named by their folders
    std::set<std::string> written;
    for (const Json& run : runs) {
        for (const Json& file : users_files_in(run)) {
            if (!written.contains(file.at("path"))) inputs.add(file);
        }
        for (const Json& file : outputs_in(run)) {
            written.insert(file.at("path").get<std::string>());
            if (fs::exists(file.at("path").get<std::string>())) outputs.add(file);
        }
    }
    inputs.copy_to(folder / "inputs");
    outputs.copy_to(folder / "outputs");
    return {{"inputs", inputs.root()}, {"outputs", outputs.root()}};
}

/// Inputs and references go by their numbers on the page.
void save_stills(const Exhibits& exhibits, const fs::path& folder) {
    const auto save = [&](const std::string& stem, const Value& still) {
        const char* result = is_generated(still) ? "generated.png" : "restored.png";
        for (const auto& [key, ending] : {std::pair{"raw", "raw.png"},
                                          {"crop", result},
                                          {"spread", "uncertainty.png"},
                                          {"thumbnail", "face.jpg"},
                                          {"marked", "marked.jpg"}}) {
            if (still.has(key))
                files::write_file(folder / (stem + '-' + ending), still.get<std::string>(key), Existing::refuse);
        }
    };
    for (int number = 0; const ClipExhibit& clip : exhibits.clips) {
        ++number;
        for (const auto& [track, still] : clip.stills) save(fmt::format("input{}-track{}", number, track), still);
    }
    for (int number = 0; const auto& [file, reference] : exhibits.references)
        save(fmt::format("reference{}", ++number), reference.still);
}

fs::path real_path(const fs::path& path) { return full_path(fs::weakly_canonical(full_path(path))); }

}  // namespace

Case::Case(const fs::path& folder, Existing existing)
    : typed_(folder), folder_(real_path(folder)), existing_(existing) {
    if (files::is_standard_stream(folder)) throw UsageError("--case: name a folder");
    check_replaceable();
    files::check_output(fs::exists(folder_) ? folder_.parent_path() / list_name : folder_, Existing::replace);
}

void Case::check_replaceable() const {
    const auto refuse = [&](const std::string& cause) {
        throw UsageError(fmt::format("--case {}: {}", typed_.string(), cause));
    };
    if (is_within(fs::current_path(), folder_)) refuse("the command runs in this folder; name a new one");
    if (!fs::exists(folder_) || (fs::is_directory(folder_) && fs::is_empty(folder_))) return;
    if (!fs::exists(folder_ / list_name) || !fs::exists(folder_ / report_name))
        refuse("this is not a case, so it is never replaced by one; name a new folder");
    if (existing_ == Existing::refuse) refuse("already exists; --overwrite replaces it");
    if (const auto faults = faults_of(folder_); !faults.empty())
        refuse(fmt::format("is not replaced, as that would lose work ({}); name a new folder", faults.front()));
}

void Case::keep_out(const fs::path& path) const {
    if (!is_within(real_path(path), folder_)) return;
    throw UsageError(fmt::format("--case {}: {} would be inside it, and a case makes its own copies; keep them apart",
                                 typed_.string(), path.string()));
}

void Case::admit(const graph::Graph& graph, const std::set<std::string>& inputs) {
    for (const graph::GraphNode& node : graph.nodes) {
        for (const FileUse use : {reads, writes}) {
            for (const std::string& path : commands::paths_named_by(node, use)) {
                if (files::is_stream(path)) {
                    throw UsageError(
                        fmt::format("--case keeps a copy of every file, so it needs one in place of `{}`; --report and "
                                    "--html do not",
                                    path));
                }
                if (!path.empty()) keep_out(path);
                if (use != reads || !fs::is_directory(path)) continue;
                input_folders_.insert(full_path(path));
                if (is_within(folder_, real_path(path))) {
                    throw UsageError(
                        fmt::format("--case {}: the next run would take its pictures for those of {}; "
                                    "name a folder outside that",
                                    typed_.string(), path));
                }
            }
        }
    }
    for (const std::string& path : inputs) {
        keep_out(path);
        if (const std::string full = full_path(path); Json::parse(graph::json_text(full)) != full)
            throw UsageError(full + ": a case holds only names in UTF-8; rename it");
    }
}

std::string Case::write(std::vector<Json> runs, const Exhibits& exhibits, const std::string& page) const try {
    fs::create_directories(folder_.parent_path());
    const PrivateFolder staging(folder_.parent_path() / ".unshimmer");
    const fs::path made = staging.file("new");
    fs::create_directory(made);
    fs::permissions(made, fs::perms::owner_all);

    files::write_file(made / page_name, page, Existing::refuse);
    save_stills(exhibits, made / "stills");
    const Hashes shown = hashes_in(made);
    const Json roots = copy_files(runs, input_folders_, made);
    for (Json& run : runs) run["case"] = roots;
    runs.back()["case"]["shown"] = shown;
    write_report(made / report_name, std::move(runs), Existing::refuse);
    const std::string list = list_of(hashes_in(made));
    files::write_file(made / list_name, list, Existing::refuse);

    check_replaceable();
    if (fs::exists(folder_)) fs::rename(folder_, staging.file("old"));
    fs::rename(made, folder_);
    return files::sha256(list);
} catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}: the case is not written: {}", typed_.string(), error.what()));
}

std::optional<fs::path> Case::named_by(const fs::path& path) {
    fs::path full = full_path(path);
    if (!fs::is_directory(full)) {
        const bool is_in_case = full.filename() == report_name && fs::exists(full.parent_path() / list_name) &&
                                fs::exists(full.parent_path() / page_name);
        return is_in_case ? std::optional(full.parent_path()) : std::nullopt;
    }
    if (fs::exists(full / list_name) || fs::exists(full / report_name)) return full;
    throw UsageError(path.string() + ": this folder is not a case; --case DIR makes one");
}

std::vector<std::string> Case::faults_of(const fs::path& folder) {
    if (!fs::is_regular_file(folder / list_name)) return {fmt::format("{}: is missing from the case", list_name)};
    const std::string list = files::read_file(folder / list_name);
    const std::string list_now = list_of(hashes_in(folder));
    if (list == list_now) return {};
    std::vector<std::string> faults = differences(hashes_listed(list), hashes_listed(list_now));
    if (faults.empty()) faults.push_back(fmt::format("{}: has changed since the case was made", list_name));
    return faults;
}

std::vector<std::string> Case::faults_of(const fs::path& folder, const Json& runs) {
    return differences(runs.back().at("case").at("shown"), shown_files(hashes_in(folder)));
}

Json Case::seal_of(const fs::path& folder) { return hash_of(folder / list_name); }

Whereabouts Case::whereabouts(const fs::path& folder, const Json& run) {
    const auto move = [&](const char* kind) { return Move{run.at("case").at(kind).get<std::string>(), folder / kind}; };
    return {run, move("inputs"), move("outputs")};
}

}  // namespace unshimmer::cli
