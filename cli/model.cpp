#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"
#include "cli/signals.hpp"
#include "graph/faults.hpp"
#include "lib/files/file.hpp"
#include "lib/network/models/denoiser.hpp"
#include "lib/network/models/detector.hpp"
#include "lib/network/models/filter.hpp"
#include "lib/network/models/lttgan.hpp"
#include "lib/network/models/prior.hpp"
#include "lib/network/store/fetch.hpp"
#include "lib/recognise/describe/student.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;
using network::Model;

/// Each action takes only some of the command's options and operands.
void take_only(const Arguments& arguments, const std::vector<std::string>& taken) {
    for (const Option& option : arguments.declared()) {
        const std::string name = option.long_name();
        const bool is_taken = std::ranges::count(taken, name) > 0;
        if (name == "name" && is_taken && !arguments.has(name)) throw UsageError("NAME is missing");
        if (is_taken || name == "action" || name == "json" || !arguments.has(name)) continue;
        throw UsageError(fmt::format("`model {}` takes no {}", *arguments.text("action"),
                                     name == "name" ? option.value : "--" + name));
    }
}

int print_path(const Arguments& arguments, const fs::path& path) {
    print_result(arguments, Value::record({{"name", arguments.text("name")}, {"path", path.string()}}), path.string());
    return done;
}

const char* state_of(const Model& model) {
    if (!fs::exists(model.path())) return "absent";
    return model.url.empty() ? "shipped" : "fetched";
}

int list(const Arguments& arguments) {
    take_only(arguments, {});
    std::vector<Value> records;
    std::string text;
    for (const Model& model : network::read_catalogue()) {
        records.push_back(Value::record({{"name", model.name},
                                         {"state", state_of(model)},
                                         {"path", model.path().string()},
                                         {"purpose", model.purpose},
                                         {"terms", model.terms},
                                         {"url", model.url},
                                         {"sha256", model.sha256}}));
        text += fmt::format("{:<12}{:<9}{}; terms: {}\n", model.name, state_of(model), model.purpose, model.terms);
    }
    print_result(arguments, Value::record({{"models", records}}),
                 text + "\nFetched models go to " + network::fetched_models_folder().string());
    return done;
}

void download(const Model& model, const std::string& source, const OrderlyStop& stop) {
    ProgressLine progress;
    network::fetch(model, source, model.path(), [&](double bytes, double total_bytes) {
        progress.show(total_bytes > 0 ? bytes / total_bytes : -1,
                      fmt::format("{:.1f} MB, {:.1f} MB/s", bytes / 1e6, bytes / 1e6 / progress.seconds()));
        return !stop.requested();
    });
}

int fetch(const Arguments& arguments) {
    take_only(arguments, {"name", "from", "overwrite"});
    const std::string name = *arguments.text("name");
    const std::vector<Model> models = network::read_catalogue();
    const auto model = std::ranges::find(models, name, &Model::name);
    if (model == models.end()) throw UsageError(graph::unknown_name("model", name, graph::names_of(models)));

    if (model->url.empty()) {
        tell(name + " comes with the program");
    } else if (fs::exists(model->path()) && !arguments.has("overwrite")) {
        tell(name + " is here already; --overwrite fetches it again");
    } else {
        const OrderlyStop stop;
        try {
            download(*model, arguments.text("from").value_or(model->url), stop);
        } catch (const std::runtime_error& error) {
            if (stop.requested()) throw Interrupted();
            tell(error.what());
            return input_failed;
        }
        tell(fmt::format("{}'s terms: {}", name, model->terms));
    }
    return print_path(arguments, network::find_model(name));
}

/// The network that these weights are for.
network::Graph graph_for(const network::Weights& weights, const Arguments& arguments) {
    using namespace network;
    if (weights.contains(PriorLayout::mark)) {
        take_only(arguments, {"name", "output", "overwrite"});
        return prior_graph(PriorLayout::of(weights));
    }
    if (weights.contains(LttGanLayout::mark)) {
        take_only(arguments, {"name", "output", "overwrite", "forks"});
        const auto layout = LttGanLayout::of(weights);
        return lttgan_graph(layout, static_cast<int>(arguments.integer("forks", 0, layout.max_forks).value_or(0)));
    }
    const auto side_for = [&](int step) {
        take_only(arguments, {"name", "output", "overwrite", "size"});
        const int side = static_cast<int>(arguments.integer("size", step, 8192).value_or(640));
        if (side % step != 0) throw UsageError(fmt::format("--size: {} is not a multiple of {}", side, step));
        return side;
    };
    if (weights.contains(DetectorLayout::mark)) {
        const auto layout = DetectorLayout::of(weights);
        const int side = side_for(layout.largest_stride());
        return detector_graph(layout, {1, 3, side, side});
    }
    if (weights.contains(FilterLayout::mark)) {
        const auto layout = FilterLayout::of(weights);
        const int side = side_for(layout.largest_stride());
        return filter_graph(layout, {1, side, side, filter_plane::count});
    }
    take_only(arguments, {"name", "output", "overwrite"});
    if (weights.contains(DenoiserLayout::mark)) return denoiser_graph(DenoiserLayout::of(weights));
    if (weights.contains(recognise::student_mark)) return recognise::student_graph(1);
    weights.expect("layer.0.weight", "LTT-GAN, a denoiser, a face detector, a filter or a recogniser");
    return recognise::dlib_graph(1);
}

int export_onnx(const Arguments& arguments) {
    take_only(arguments, {"name", "output", "overwrite", "forks", "size"});
    if (!arguments.has("output")) throw UsageError("--output FILE.onnx is missing");
    const fs::path output = *arguments.text("output"), source = network::find_model(*arguments.text("name"));
    if (!network::is_onnx(output)) throw UsageError(output.string() + ": the output's name must end in .onnx");
    if (network::is_onnx(source)) throw UsageError(source.string() + ": is ONNX already");

    const auto existing = arguments.has("overwrite") ? files::Existing::replace : files::Existing::refuse;
    files::check_output(output, existing);
    const network::Weights weights = network::read_safetensors(source);
    const network::OnnxModel model(graph_for(weights, arguments), weights);
    files::write_file(output, model.bytes(), existing);
    tell(output.string() + " " + model.signature());
    return print_path(arguments, output);
}

int model(const Arguments& arguments) {
    const std::string action = *arguments.text("action");
    if (action == "list") return list(arguments);
    if (action == "fetch") return fetch(arguments);
    if (action == "export") return export_onnx(arguments);
    throw UsageError(graph::unknown_name("action", action, {"list", "fetch", "export"}));
}

}  // namespace

Command model_command() {
    return {.name = "model",
            .summary = "List the known models, fetch one, or export one of ours as ONNX.",
            .operands = {{"action", "ACTION", "list, fetch or export", Option::own, true},
                         {"name", "NAME", "a model from the list; to export, also a weights file", Option::own}},
            .options = {{"from", "SOURCE", "fetch from this address, or from a file downloaded elsewhere", Option::own},
                        {"output,o", "FILE.onnx", "where to export", Option::own},
                        {"forks", "N", "export LTT-GAN with 2^N branches (default 0)", Option::own},
                        {"size", "N", "export the detector or the filter for pictures of N x N px (default 640)",
                         Option::own},
                        option::overwrite,
                        option::json},
            .examples = {"model list", "model fetch vgg16", "model export lttgan -o lttgan.onnx --forks 3"},
            .run = model};
}

}  // namespace unshimmer::cli
