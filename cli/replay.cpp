#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/evidence/case.hpp"
#include "cli/evidence/difference.hpp"
#include "cli/evidence/record.hpp"
#include "cli/evidence/renaming.hpp"
#include "cli/evidence/report.hpp"
#include "cli/installation.hpp"
#include "cli/options.hpp"
#include "cli/private_folder.hpp"
#include "cli/session.hpp"
#include "graph/snapshot.hpp"
#include "lib/files/address.hpp"
#include "lib/files/file.hpp"
#include "lib/files/text.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;
using Degree = Difference::Degree;
using graph::Json;

/// A replay is on the processor, where a node with no `model` may choose another than it did on a GPU.
void name_models_of_gpu(graph::Graph& graph, const Json& models) {
    for (const Json& model : models) {
        const auto node = std::ranges::find(graph.nodes, model.value("node", ""), &graph::GraphNode::name);
        if (node == graph.nodes.end() || !model.value("backend", "").starts_with("CUDA")) continue;
        for (std::size_t i = 0; i < node->params.size(); ++i) {
            if (node->type->params[i].name == "model" && node->params[i].is_nothing())
                node->params[i] = fs::path(model.at("path").get<std::string>()).stem().string();
        }
    }
}

/// A list of files that spells out their old folder would lead the replay back there. So the source is given the clips
/// that the list gave, if it can be told who is in each.
void replace_outdated_list(graph::GraphNode& source, const Json& clips, const Whereabouts& whereabouts) {
    const auto& specs = source.type->params;
    const auto path = std::ranges::find(specs, reads, &plugins::ParamSpec::file_use);
    const auto subjects = std::ranges::find(specs, "subjects", &plugins::ParamSpec::name);
    const auto& [from, to] = whereabouts.move();
    if (path == specs.end() || subjects == specs.end() || from == to || clips.empty() || !clips[0].contains("path"))
        return;
    Value& named = source.params[path - specs.begin()];
    if (named.kind() != Kind::text) return;
    const fs::path list = named.as<std::string>();
    if (strcasecmp(list.extension().c_str(), ".csv") != 0 || !fs::is_regular_file(list) ||
        files::read_file(list).find(from) == std::string::npos)
        return;

    std::vector<std::string> paths, names;
    for (std::size_t i = 0; i < clips.size(); ++i) {
        if (clips[i].value("stream", 0) > 0 && i > 0 && clips[i - 1].at("path") == clips[i].at("path")) continue;
        paths.push_back(whereabouts.input(clips[i].at("path")));
        names.push_back(clips[i].at("subject"));
    }
    named = paths;
    source.params[subjects - specs.begin()] = names;
}

[[noreturn]] void refuse_stream(const std::string& path) {
    throw graph::SetupError(
        fmt::format("this run cannot be replayed, as it read the stream {}, which left no file to "
                    "check: save the stream as a file, and record a run on that",
                    files::without_secrets(path)));
}

/// A report may come from anyone, so this also keeps it from having an address or a camera opened.
void refuse_if_unrepeatable(const Json& recorded) {
    for (const Json& input : recorded.at("inputs")) {
        if (input.contains("stream")) refuse_stream(input.at("path"));
    }
    for (const Json& clip : recorded.at("clips")) {
        if (files::is_stream(clip.value("path", ""))) refuse_stream(clip.at("path"));
        if (clip.at("status") == "stopped") {
            throw graph::SetupError(
                "this run cannot be replayed, as it was interrupted: record it again, with --end to read only a part");
        }
    }
}

/// Runs a report's graphs again, with all that they write sent to a temporary folder.
class Replay {
public:
    explicit Replay(const Arguments& arguments) : registry_(load_plugins(arguments)) {
        options_.threads = static_cast<int>(arguments.integer("threads", 1, option::max_threads).value_or(0));
    }

    void run(const Json& recorded, const Whereabouts& whereabouts) {
        fs::current_path(fs::is_directory(whereabouts.folder()) ? whereabouts.folder() : fs::path(folder_.file(".")));
        graph::Graph graph = graph::from_snapshot(recorded.at("graph"), registry_);
        redirect(graph, recorded, whereabouts);
        refuse_if_unrepeatable(recorded);
        name_models_of_gpu(graph, recorded.at("models"));
        if (!inputs_are_intact(recorded, whereabouts)) return;
        replace_outdated_list(graph.nodes.front(), recorded.at("clips"), whereabouts);

        graph::RunOptions options = options_;
        options.seed = recorded.at("seed");
        Recorder recorder(graph, options);
        const Json replayed = recorder.record(
            run_in_console(noting_faces(graph, registry_, {.every_face = true}), options, OnSignal::abandon), {});
        const Json& clips = recorded.at("clips");
        for (std::size_t i = 0; i < std::min(clips.size(), replayed["clips"].size()); ++i) {
            if (clips[i].contains("path") && replayed["clips"][i].contains("path"))
                renaming_.add(clips[i], replayed["clips"][i]["path"], whereabouts);
        }
        check_what_was_read(replayed);
        note_changes(recorded, replayed);
        name_others(recorded.at("models"), replayed["models"], "the run used this model, and the replay did not");
        name_others(replayed["models"], recorded.at("models"), "the replay used this model, and the run did not");
        Json results = recorded.at("results");
        if (results.is_object()) results.erase("training_seconds");  // no two runs take the same time
        difference_.compare(results, replayed["results"], "results");
        for (const Json& output : outputs_in(recorded)) compare_output(output, whereabouts);

        if (clips.size() != replayed["clips"].size()) return difference_.compare(clips, replayed["clips"], "clips");
        for (std::size_t i = 0; i < clips.size(); ++i) compare_clip(clips.at(i), replayed["clips"][i]);
    }

    /// Makes the verdict `different` if there are any faults.
    bool has_found(const std::vector<std::string>& faults) {
        for (const std::string& fault : faults) difference_.add(Degree::different, fault);
        return !faults.empty();
    }

    /// Judges the outputs that differ in their bytes, once it is known which of them only fed a later run.
    const Difference& conclude() {
        for (const auto& [path, kept] : changed_outputs_) compare_pixels(path, kept);
        return difference_;
    }

    const std::set<std::string>& changes() const { return changes_; }

private:
    void redirect(graph::Graph& graph, const Json& recorded, const Whereabouts& whereabouts) {
        std::set<Json> models;
        for (const Json& model : recorded.at("models")) models.insert(model.at("path"));
        for (graph::GraphNode& node : graph.nodes) {
            for (std::size_t i = 0; i < node.params.size(); ++i) {
                const FileUse use =
                    models.contains(graph::to_json(node.params[i])) ? reads : node.type->params[i].file_use;
                if (use != no_file) node.params[i] = redirected(node.params[i], use, whereabouts);
            }
        }
    }

    /// A parameter's path, or its list of them, with whatever is or was written moved to the temporary folder, and the
    /// rest to where it is now.
    Value redirected(const Value& param, FileUse use, const Whereabouts& whereabouts) {
        if (param.kind() == Kind::list) {
            std::vector<Value> items = param.items();
            for (Value& item : items) item = redirected(item, use, whereabouts);
            return items;
        }
        if (param.kind() != Kind::text || param.size() == 0) return param;
        const auto path = param.as<std::string>();
        if (files::is_standard_stream(path)) {
            throw graph::SetupError(
                fmt::format("this run cannot be replayed, as it {}, which left no file to check: record it again with "
                            "a file in place of `-`",
                            use == writes ? "wrote to standard output" : "read standard input"));
        }
        if (use == reads && files::is_stream(path)) refuse_stream(path);
        if (use == writes) {
            const fs::path folder = folder_.file(std::to_string(moved_.size()));
            fs::create_directories(folder);
            moved_.try_emplace(path, folder / fs::absolute(path).lexically_normal().filename());
        }
        return moved_.contains(path) ? moved_.at(path).string() : whereabouts.input(path);
    }

    /// Where the replay wrote what the recorded run wrote at `path`.
    fs::path moved(const fs::path& path) const {
        fs::path nearest, found;
        for (const auto& [from, to] : moved_) {
            const fs::path rest = path.lexically_relative(from);
            if (rest.empty() || *rest.begin() == ".." ||
                (!found.empty() && rest.native().size() >= nearest.native().size()))
                continue;
            nearest = rest;
            found = rest == "." ? to : to / rest;
        }
        return found;
    }

    bool inputs_are_intact(const Json& recorded, const Whereabouts& whereabouts) {
        bool intact = true;
        for (const Json& input : users_files_in(recorded)) {
            const std::string path = input.at("path");
            if (moved_.contains(path)) {
                if (!fs::exists(moved_.at(path))) {
                    difference_.add(Degree::different,
                                    path + ": was not made again, so the run that reads it is left out");
                    intact = false;
                }
                if (changed_outputs_.erase(path) > 0)
                    difference_.add(Degree::within_tolerance,
                                    path + ": differs, and is judged by the run that reads it");
                continue;
            }
            const std::string now = whereabouts.input(path);
            renaming_.add(input, now, whereabouts);
            checked_.insert(full_path(now));
            const Json sha256 = hash_of(now);
            if (sha256 != input.at("sha256") || input.contains("changed")) {
                difference_.add(Degree::different, path + ": " + fate_of_input(input, sha256, full_path(now)));
                intact = false;
            } else if (whereabouts.is_left_behind(path)) {
                changes_.insert(
                    "the report has moved, and inputs that did not move with it were read where the run read them");
            }
        }
        return intact;
    }

    static std::string fate_of_input(const Json& input, const Json& sha256, const fs::path& now) {
        if (input.contains("changed")) return "this input changed during the recorded run";
        if (!sha256.is_null()) return "this input has changed";
        if (now.native().find("\uFFFD") != std::string::npos)
            return "this input cannot be found, as a report holds only names in UTF-8";
        return fmt::format("this input is missing from {}; --folder says where the run's folder is",
                           now.parent_path().string());
    }

    /// The files that were checked must be the ones that the replay went on to read.
    void check_what_was_read(const Json& replayed) {
        for (const Json& input : replayed.at("inputs")) {
            if (input.contains("changed"))
                difference_.add(Degree::different, input.at("path").get<std::string>() + ": changed during the replay");
        }
        for (const Json& clip : replayed.at("clips")) {
            const std::string path = clip.value("path", "");
            if (fs::is_regular_file(path) && !checked_.contains(full_path(path)))
                difference_.add(Degree::different, path + ": the replay read this file, and the run did not");
        }
    }

    static Json hashes_of(const Json& files) {
        std::multiset<Json> hashes;
        for (const Json& file : files) hashes.insert(file.at("sha256"));
        return hashes;
    }

    /// Models are known by their hashes, wherever they lie.
    void name_others(const Json& models, const Json& known, const char* what) {
        const Json hashes = hashes_of(known);
        for (const Json& model : models) {
            if (std::find(hashes.begin(), hashes.end(), model.at("sha256")) != hashes.end()) continue;
            const fs::path path = model.at("path").get<std::string>();
            difference_.add(Degree::different, fmt::format("{}: {}", path.filename().string(), what));
        }
    }

    void note_changes(const Json& recorded, const Json& replayed) {
        for (const auto& [name, version] : replayed["versions"].items()) {
            const Json before = recorded.at("versions").value(name, Json());
            if (before != version)
                changes_.insert(fmt::format("{} was {}, and is now {}", name, before.dump(), version.dump()));
        }
        if (hashes_of(recorded.at("plugins")) != hashes_of(replayed["plugins"]))
            changes_.insert("the plugins are other builds");
    }

    void compare_clip(const Json& recorded, const Json& replayed) {
        if (recorded.at("status") == "skipped") return;
        const Json outputs = recorded.value("outputs", Json::array());
        const std::string name = recorded.at("name");
        difference_.compare(outputs.size(), replayed.value("outputs", Json::array()).size(),
                            name + ": the number of outputs");
        for (const char* key : {"name", "status", "frames", "counts", "notes"}) {
            if (recorded.contains(key)) difference_.compare_at(key, recorded, replayed, name);
        }
    }

    void compare_output(const Json& output, const Whereabouts& whereabouts) {
        const std::string path = output.at("path");
        const fs::path kept = whereabouts.output(path);
        const Json& sha256 = output.at("sha256");
        const Json kept_sha256 = hash_of(kept), replayed_sha256 = hash_of(moved(path));
        if (!kept_sha256.is_null() && kept_sha256 != sha256) {
            difference_.add(Degree::different, path + ": this output has changed since the run");
        } else if (replayed_sha256.is_null()) {
            difference_.add(Degree::different, path + ": the replay did not write it");
        } else if (replayed_sha256 != sha256 && !renaming_.explains(moved(path), sha256, whereabouts)) {
            changed_outputs_[path] = kept;
        }
    }

    void compare_pixels(const std::string& path, const fs::path& kept) {
        if (!fs::is_regular_file(kept)) {
            return difference_.add(Degree::different,
                                   path + ": differs, and the recorded file is not there to compare with");
        }
        const auto psnr_db = psnr_between(moved(path), kept);
        if (!psnr_db) return difference_.add(Degree::different, path + ": its bytes differ");
        difference_.add(*psnr_db >= Difference::least_psnr_db ? Degree::within_tolerance : Degree::different,
                        fmt::format("{}: differs, with a PSNR of {:.1f} dB", path, *psnr_db));
    }

    /// Nothing unless both are pictures or videos of one shape.
    std::optional<double> psnr_between(const std::string& input, const std::string& reference) const {
        if (fs::path(input).extension() == ".csv") return {};
        const graph::Settings settings{
            {"input", input}, {"reference", reference}, {"metrics", "psnr"}, {"identity", false}};
        try {
            const auto graph =
                graph::load_graph(graph_file("evaluate-pictures"), registry_, {settings, graph_folders()});
            const graph::RunResult result = graph::run(graph, options_);
            return result.is_clean() ? result.results["psnr"].as<std::optional<double>>() : std::nullopt;
        } catch (const graph::SetupError&) {
            return {};
        }
    }

    plugins::Registry registry_;
    graph::RunOptions options_;
    PrivateFolder folder_;
    std::map<std::string, fs::path> moved_;
    std::set<fs::path> checked_;
    std::map<std::string, fs::path> changed_outputs_;  ///< with the places of the recorded files
    std::set<std::string> changes_;                    ///< in the program, which do not decide the verdict
    Renaming renaming_;
    Difference difference_{std::bind_front(&Renaming::is_same, &renaming_)};
};

Whereabouts whereabouts_of(const Json& run, const Json& runs, const fs::path& report,
                           const std::optional<fs::path>& folder) {
    const Whereabouts found =
        folder ? Whereabouts::in_folder(run, *folder) : Whereabouts::around_report(run, runs, report);
    if (!fs::is_directory(found.folder()) && (folder || found.move().from.empty())) {
        throw UsageError(fmt::format("{}: there is no folder {}: say with --folder where the run's files are",
                                     report.string(), found.folder().string()));
    }
    return found;
}

void replay_report(Replay& replay, const fs::path& report, const std::optional<fs::path>& folder) {
    const Json runs = read_report(report);
    if (runs[0].contains("case") && !folder)
        throw UsageError(report.string() + ": is a case's report; replay the case's folder, or give --folder");
    for (const Json& run : runs) replay.run(run, whereabouts_of(run, runs, report, folder));
}

/// Nothing of a case is read, let alone run, unless its hashes hold.
void replay_case(Replay& replay, const fs::path& folder) {
    if (replay.has_found(Case::faults_of(folder))) return;
    const Json runs = read_report(folder / Case::report_name);
    if (replay.has_found(Case::faults_of(folder, runs))) return;
    for (const Json& run : runs) replay.run(run, Case::whereabouts(folder, run));
}

int replay(const Arguments& arguments) {
    const std::string path = *arguments.text("report");
    const std::optional<fs::path> case_folder = Case::named_by(path);
    const auto folder = arguments.text("folder");
    if (case_folder && folder) throw UsageError("a case holds its own files, so it takes no --folder");
    Replay replay(arguments);
    try {
        if (case_folder) {
            replay_case(replay, *case_folder);
        } else {
            replay_report(replay, full_path(path), folder ? std::optional(full_path(*folder)) : std::nullopt);
        }
    } catch (const Json::exception& error) {
        throw std::runtime_error(fmt::format("{}: this report is damaged: {}", path, error.what()));
    } catch (const graph::SetupError& error) {
        throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
    }

    const Difference& difference = replay.conclude();
    const Json seal = case_folder ? Case::seal_of(*case_folder) : Json();
    if (!seal.is_null()) tell(fmt::format("{}: its seal is {}", path, seal.get<std::string>()));
    const std::vector<std::string> changes(replay.changes().begin(), replay.changes().end());
    std::string text = difference.verdict();
    for (const std::string& line : difference.lines()) text += "\n  " + files::printable(line);
    for (const std::string& change : changes) text += "\nnote: " + files::printable(change);
    const Json answer{
        {"verdict", difference.verdict()}, {"differences", difference.lines()}, {"changes", changes}, {"seal", seal}};
    print_result(arguments, graph::to_value(answer), text);
    return difference.degree() == Degree::different ? input_failed : done;
}

}  // namespace

Command replay_command() {
    return {.name = "replay",
            .summary = "Run a report or a case again, and say whether the results are the same.",
            .operands = {{"report", "REPORT", "a file that --report wrote, or a folder that --case wrote", Option::own,
                          true}},
            .options = {{"folder", "DIR",
                         "where the run's relative paths start (default: found from where the report is)", Option::own},
                        option::json,
                        option::threads,
                        option::plugins},
            .examples = {"replay case-17", "replay run.json --folder /mnt/clips --json"},
            .run = replay};
}

}  // namespace unshimmer::cli
