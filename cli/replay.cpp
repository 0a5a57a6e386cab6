#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/evidence/difference.hpp"
#include "cli/evidence/record.hpp"
#include "cli/evidence/report.hpp"
#include "cli/installation.hpp"
#include "cli/options.hpp"
#include "cli/private_folder.hpp"
#include "cli/session.hpp"
#include "graph/snapshot.hpp"
#include "lib/files/file.hpp"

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

/// Runs a report's graphs again, with all that they write sent to a temporary folder.
class Replay {
public:
    explicit Replay(const Arguments& arguments) : registry_(load_plugins(arguments)) {
        options_.threads = static_cast<int>(arguments.integer("threads", 1, option::max_threads).value_or(0));
        options_.on_note = pack_note;
    }

    void run(const Json& recorded) {
        graph::Graph graph = graph::from_snapshot(recorded.at("graph"), registry_);
        redirect(graph);
        name_models_of_gpu(graph, recorded.at("models"));
        if (!inputs_are_intact(recorded.at("inputs"))) return;

        options_.seed = recorded.at("seed");
        const graph::RunResult result = run_in_console(noting_faces(graph, registry_, true, false), options_);
        const Json replayed = record_run(graph, result, options_.seed, {});
        note_changes(recorded, replayed);
        name_others(recorded.at("models"), replayed["models"], "the run used this model, and the replay did not");
        name_others(replayed["models"], recorded.at("models"), "the replay used this model, and the run did not");
        Json results = recorded.at("results");
        if (results.is_object()) results.erase("training_seconds");  // no two runs take the same time
        difference_.compare(results, replayed["results"], "results");
        compare_outputs(recorded.at("outputs"));

        const Json& clips = recorded.at("clips");
        if (clips.size() != replayed["clips"].size()) return difference_.compare(clips, replayed["clips"], "clips");
        for (std::size_t i = 0; i < clips.size(); ++i) compare_clip(clips.at(i), replayed["clips"][i]);
    }

    /// Judges the outputs that differ in their bytes, once it is known which of them only fed a later run.
    const Difference& conclude() {
        for (const auto& [path, sha256] : changed_outputs_) compare_pixels(path, sha256);
        return difference_;
    }

    const std::set<std::string>& changes() const { return changes_; }

private:
    void redirect(graph::Graph& graph) {
        for (graph::GraphNode& node : graph.nodes) {
            for (std::size_t i = 0; i < node.params.size(); ++i) {
                const FileUse use = node.type->params[i].file_use;
                if (use != no_file) node.params[i] = redirected(node.params[i], use);
            }
        }
    }

    /// A parameter's path, or its list of them, with whatever is or was written moved to the temporary folder.
    Value redirected(const Value& param, FileUse use) {
        if (param.kind() == Kind::list) {
            std::vector<Value> items = param.items();
            for (Value& item : items) item = redirected(item, use);
            return items;
        }
        if (param.kind() != Kind::text) return param;
        const auto path = param.as<std::string>();
        if (files::is_standard_stream(path)) {
            throw graph::SetupError(
                fmt::format("this run cannot be replayed, as it {}, which left no file to check: record it again with "
                            "a file in place of `-`",
                            use == writes ? "wrote to standard output" : "read standard input"));
        }
        if (use == writes && !path.empty()) {
            const fs::path folder = folder_.file(std::to_string(moved_.size()));
            fs::create_directories(folder);
            moved_.try_emplace(path, folder / fs::absolute(path).lexically_normal().filename());
        }
        return moved_.contains(path) ? Value(moved_.at(path).string()) : param;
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

    bool inputs_are_intact(const Json& inputs) {
        bool intact = true;
        for (const Json& input : inputs) {
            const std::string path = input.at("path");
            if (moved_.contains(path)) {
                if (changed_outputs_.erase(path) > 0)
                    difference_.add(Degree::within_tolerance,
                                    path + ": differs, and is judged by the run that reads it");
            } else if (const Json sha256 = hash_of(path); sha256 != input.at("sha256")) {
                difference_.add(Degree::different, path + ": " + fate_of_input(path, sha256));
                intact = false;
            }
        }
        return intact;
    }

    static const char* fate_of_input(const std::string& path, const Json& sha256) {
        if (!sha256.is_null()) return "this input has changed";
        const bool is_garbled = path.find("\uFFFD") != std::string::npos;
        return is_garbled ? "this input cannot be found, as a report holds only names in UTF-8"
                          : "this input is missing";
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
        compare_outputs(outputs);
        const std::string name = recorded.at("name");
        difference_.compare(outputs.size(), replayed.value("outputs", Json::array()).size(),
                            name + ": the number of outputs");
        for (const char* key : {"name", "status", "frames", "counts", "notes"}) {
            if (recorded.contains(key)) difference_.compare_at(key, recorded, replayed, name);
        }
    }

    void compare_outputs(const Json& outputs) {
        for (const Json& output : outputs) {
            const std::string path = output.at("path");
            const Json sha256 = hash_of(moved(path));
            if (sha256.is_null()) {
                difference_.add(Degree::different, path + ": the replay did not write it");
            } else if (sha256 != output.at("sha256")) {
                changed_outputs_[path] = output.at("sha256");
            }
        }
    }

    void compare_pixels(const std::string& path, const Json& sha256) {
        if (hash_of(path) != sha256) {
            return difference_.add(Degree::different,
                                   path + ": differs, and the recorded file is not there to compare with");
        }
        const auto psnr_db = psnr_between(moved(path), path);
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
    std::map<std::string, Json> changed_outputs_;  ///< with their recorded hashes
    std::set<std::string> changes_;                ///< in the program, which do not decide the verdict
    Difference difference_;
};

int replay(const Arguments& arguments) {
    const std::string path = *arguments.text("report");
    const Json runs = read_report(path);
    const fs::path here = fs::current_path();
    Replay replay(arguments);
    try {
        for (const Json& run : runs) {
            const fs::path folder = here / arguments.text("folder").value_or(run.at("folder"));
            if (!fs::is_directory(folder)) {
                throw UsageError(fmt::format("{}: there is no folder {}: say with --folder where the run's files are",
                                             path, folder.string()));
            }
            fs::current_path(folder);
            replay.run(run);
        }
    } catch (const Json::exception& error) {
        throw std::runtime_error(fmt::format("{}: this report is damaged: {}", path, error.what()));
    } catch (const graph::SetupError& error) {
        throw std::runtime_error(fmt::format("{}: {}", path, error.what()));
    }

    const Difference& difference = replay.conclude();
    const std::vector<std::string> changes(replay.changes().begin(), replay.changes().end());
    if (arguments.has("json")) {
        fmt::print("{}\n",
                   graph::json_text(
                       {{"verdict", difference.verdict()}, {"differences", difference.lines()}, {"changes", changes}}));
    } else {
        fmt::print("{}\n", difference.verdict());
        for (const std::string& line : difference.lines()) fmt::print("  {}\n", line);
        for (const std::string& change : changes) fmt::print("note: {}\n", change);
    }
    return difference.degree() == Degree::different ? input_failed : done;
}

}  // namespace

Command replay_command() {
    return {.name = "replay",
            .summary = "Run a report again, and say whether the results are the same.",
            .operands = {{"report", "REPORT", "a file that --report wrote", Option::own, true}},
            .options = {{"folder", "DIR", "where the run's relative paths start (default: where it ran)", Option::own},
                        option::json,
                        option::threads,
                        option::plugins},
            .examples = {"replay case.json", "replay case.json --folder /mnt/case --json"},
            .run = replay};
}

}  // namespace unshimmer::cli
