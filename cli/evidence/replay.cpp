#include "cli/evidence/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/evidence/record.hpp"
#include "cli/evidence/report.hpp"
#include "cli/installation.hpp"
#include "cli/session.hpp"
#include "graph/snapshot.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;
using Degree = Difference::Degree;
using graph::Json;

std::string fate_of_input(const Json& input, const Json& sha256, const fs::path& now) {
    if (input.contains("changed")) return "this input changed during the recorded run";
    if (!sha256.is_null()) return "this input has changed";
    if (now.native().find("\uFFFD") != std::string::npos)
        return "this input cannot be found, as a report holds only names in UTF-8";
    return fmt::format("this input is missing from {}; --folder says where the run's folder is",
                       now.parent_path().string());
}

Json hashes_of(const Json& files) {
    std::multiset<Json> hashes;
    for (const Json& file : files) hashes.insert(file.at("sha256"));
    return hashes;
}

}  // namespace

void Replay::run(const Json& recorded, const Whereabouts& whereabouts) {
    fs::current_path(fs::is_directory(whereabouts.folder()) ? whereabouts.folder() : redirection_.folder());
    graph::Graph graph = graph::from_snapshot(recorded.at("graph"), registry_);
    redirection_.apply(graph, recorded, whereabouts);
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

bool Replay::has_found(const std::vector<std::string>& faults) {
    for (const std::string& fault : faults) difference_.add(Degree::different, fault);
    return !faults.empty();
}

const Difference& Replay::conclude() {
    for (const auto& [path, kept] : changed_outputs_) compare_pixels(path, kept);
    return difference_;
}

bool Replay::inputs_are_intact(const Json& recorded, const Whereabouts& whereabouts) {
    bool intact = true;
    for (const Json& input : users_files_in(recorded)) {
        const std::string path = input.at("path");
        if (redirection_.outputs().contains(path)) {
            if (!fs::exists(redirection_.outputs().at(path))) {
                difference_.add(Degree::different, path + ": was not made again, so the run that reads it is left out");
                intact = false;
            }
            if (changed_outputs_.erase(path) > 0)
                difference_.add(Degree::within_tolerance, path + ": differs, and is judged by the run that reads it");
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

void Replay::check_what_was_read(const Json& replayed) {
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

void Replay::name_others(const Json& models, const Json& known, const char* what) {
    const Json hashes = hashes_of(known);
    for (const Json& model : models) {
        if (std::find(hashes.begin(), hashes.end(), model.at("sha256")) != hashes.end()) continue;
        const fs::path path = model.at("path").get<std::string>();
        difference_.add(Degree::different, fmt::format("{}: {}", path.filename().string(), what));
    }
}

void Replay::note_changes(const Json& recorded, const Json& replayed) {
    for (const auto& [name, version] : replayed["versions"].items()) {
        const Json before = recorded.at("versions").value(name, Json());
        if (before != version)
            changes_.insert(fmt::format("{} was {}, and is now {}", name, before.dump(), version.dump()));
    }
    if (hashes_of(recorded.at("plugins")) != hashes_of(replayed["plugins"]))
        changes_.insert("the plugins are other builds");
}

void Replay::compare_clip(const Json& recorded, const Json& replayed) {
    if (recorded.at("status") == "skipped") return;
    const Json outputs = recorded.value("outputs", Json::array());
    const std::string name = recorded.at("name");
    difference_.compare(outputs.size(), replayed.value("outputs", Json::array()).size(),
                        name + ": the number of outputs");
    for (const char* key : {"name", "status", "frames", "counts", "notes"}) {
        if (recorded.contains(key)) difference_.compare_at(key, recorded, replayed, name);
    }
}

void Replay::compare_output(const Json& output, const Whereabouts& whereabouts) {
    const std::string path = output.at("path");
    const fs::path kept = whereabouts.output(path);
    const Json& sha256 = output.at("sha256");
    const Json kept_sha256 = hash_of(kept), replayed_sha256 = hash_of(redirection_.moved(path));
    if (!kept_sha256.is_null() && kept_sha256 != sha256) {
        difference_.add(Degree::different, path + ": this output has changed since the run");
    } else if (replayed_sha256.is_null()) {
        difference_.add(Degree::different, path + ": the replay did not write it");
    } else if (replayed_sha256 != sha256 && !renaming_.explains(redirection_.moved(path), sha256, whereabouts)) {
        changed_outputs_[path] = kept;
    }
}

void Replay::compare_pixels(const std::string& path, const fs::path& kept) {
    if (!fs::is_regular_file(kept)) {
        return difference_.add(Degree::different,
                               path + ": differs, and the recorded file is not there to compare with");
    }
    const auto psnr_db = psnr_between(redirection_.moved(path), kept);
    if (!psnr_db) return difference_.add(Degree::different, path + ": its bytes differ");
    difference_.add(*psnr_db >= Difference::least_psnr_db ? Degree::within_tolerance : Degree::different,
                    fmt::format("{}: differs, with a PSNR of {:.1f} dB", path, *psnr_db));
}

std::optional<double> Replay::psnr_between(const std::string& input, const std::string& reference) const {
    if (fs::path(input).extension() == ".csv") return {};
    const graph::Settings settings{
        {"input", input}, {"reference", reference}, {"metrics", "psnr"}, {"identity", false}};
    try {
        const auto graph = graph::load_graph(graph_file("evaluate-pictures"), registry_, {settings, graph_folders()});
        const graph::RunResult result = graph::run(graph, options_);
        return result.is_clean() ? result.results["psnr"].as<std::optional<double>>() : std::nullopt;
    } catch (const graph::SetupError&) {
        return {};
    }
}

}  // namespace unshimmer::cli
