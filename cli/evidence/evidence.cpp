#include "cli/evidence/evidence.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/evidence/page.hpp"
#include "cli/evidence/record.hpp"
#include "cli/evidence/report.hpp"
#include "cli/session.hpp"
#include "lib/files/file.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;

files::Existing existing(const Arguments& arguments) {
    return arguments.has("overwrite") ? files::Existing::replace : files::Existing::refuse;
}

/// The extension keeps the file apart from every picture, video, list and gallery in a folder.
void check_file(const Arguments& arguments, const std::string& option, const char* extension) {
    const auto path = arguments.text(option);
    if (!path) return;
    if (fs::path(*path).extension() != extension)
        throw UsageError(fmt::format("--{}: name a {} file", option, extension));
    for (const Option& other : arguments.declared()) {
        const auto text = arguments.text(other.long_name());
        if (other.name != option && text && text->ends_with(extension) &&
            fs::weakly_canonical(fs::absolute(*text)) == fs::weakly_canonical(fs::absolute(*path))) {
            throw UsageError(fmt::format("--{}: the command already uses {}", option, *path));
        }
    }
    files::check_output(*path, existing(arguments));
}

/// bf16 and int8 round differently from one processor to the next.
void require_fp32(graph::Graph& graph) {
    for (graph::GraphNode& node : graph.nodes) {
        for (std::size_t i = 0; i < node.params.size(); ++i) {
            if (node.type->params[i].name != "precision" || node.params[i].kind() != Kind::text) continue;
            const auto precision = node.params[i].as<std::string>();
            if (precision == "bf16" || precision == "int8")
                throw UsageError("--report and --case need fp32, so that another processor can repeat the run");
            if (precision == "auto") node.params[i] = "fp32";
        }
    }
}

}  // namespace

Evidence::Evidence(const Arguments& arguments) : arguments_(arguments), timing_(arguments.has("trace")) {
    check_file(arguments, "report", ".json");
    check_file(arguments, "html", ".html");
    check_file(arguments, "trace", ".json");
    for (const char* partial : {"shard", "resume", "append"}) arguments.refuse_together("case", {partial});
    if (const auto folder = arguments.text("case")) case_.emplace(*folder, existing(arguments));
    for (const char* option : {"report", "html", "trace"}) {
        if (case_ && arguments.has(option)) case_->keep_out(*arguments.text(option));
    }
}

Evidence::~Evidence() = default;

void Evidence::prepare(graph::LoadOptions& options) const {
    if (wants_report()) {  // which gives each face's uncertainty
        options.settings["spread"] = true;
        options.may_be_unused.insert("spread");
    }
    if (wants_page()) {  // which shows a method's stills, if it can make any
        options.also_read.insert("stills");
        options.may_be_unused.insert("stills");
    }
}

graph::RunResult Evidence::witness(graph::Graph graph, const Workshop& workshop, Purpose purpose, OnSignal on_signal) {
    graph::RunOptions options = workshop.options;
    if (arguments_.has("trace") || arguments_.has("times"))
        options.on_span = [this](const auto& span) { timing_.add(span); };
    options.keep_notes = wants_report() || wants_page();
    if (!options.keep_notes) return run_in_console(graph, options, on_signal);

    if (wants_report()) require_fp32(graph);
    Recorder recorder(graph, options);
    if (case_) {
        options.on_clips = [&, listed = options.on_clips](const Value& clips) {
            listed(clips);
            case_->admit(graph, recorder.inputs());
        };
    }
    const bool shown = wants_page() && purpose == Purpose::answers;
    graph::RunResult result =
        run_in_console(noting_faces(graph, workshop.registry, {wants_report(), shown}), options, on_signal);
    if (shown) exhibits_ = exhibits_of(graph, result, workshop);
    runs_.push_back(recorder.record(result, arguments_.line()));
    return result;
}

bool Evidence::write() {
    bool sound = true;
    for (const graph::Json& run : runs_) {
        for (const char* kind : {"inputs", "models"}) {
            for (const graph::Json& file : run.at(kind)) {
                if (!file.contains("changed")) continue;
                tell(file.at("path").get<std::string>() +
                     ": changed during the run, so no hash can say what was read; run the command again");
                sound = false;
            }
        }
    }
    const auto write_if_asked = [&](const char* option, const auto& write_to) {
        try {
            if (const auto path = arguments_.text(option)) write_to(*path, existing(arguments_));
        } catch (const std::exception& error) {
            tell(error.what());
            sound = false;
        }
    };
    using files::Existing;
    const std::string page = wants_page() ? page_of(runs_, exhibits_) : "";
    write_if_asked("case", [&](const std::string& path, Existing) {
        tell(fmt::format("{}: its seal, to keep elsewhere, is {}", path, case_->write(runs_, exhibits_, page)));
    });
    write_if_asked("report", [&](const fs::path& path, Existing old) { write_report(path, std::move(runs_), old); });
    write_if_asked("html", [&](const fs::path& path, Existing old) { files::write_file(path, page, old); });
    write_if_asked("trace", [&](const fs::path& path, Existing old) { files::write_file(path, timing_.trace(), old); });
    if (arguments_.has("times")) fmt::print(stderr, "{}", timing_.table());
    return sound;
}

}  // namespace unshimmer::cli
