#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/evaluate_pictures.hpp"
#include "cli/recognition.hpp"

namespace unshimmer::cli {
namespace {

/// A line for each rate that has an interval, with the raw frames' rate beside it.
std::string rates_text(const Value& summary) {
    std::string text = fmt::format("{:<18}{:>8}  {:<18}{:>8}\n", "", "%", "95 % interval", "raw %");
    for (const auto& [key, interval] : summary["intervals"].fields()) {
        const auto [low, high] = interval.as<std::array<double, 2>>();
        const Value raw = summary["raw"][key];
        text +=
            fmt::format("{:<18}{:>8.2f}  {:>6.2f} to {:<8.2f}{:>8}\n", key, 100 * summary.get<double>(key), 100 * low,
                        100 * high, raw.is_nothing() ? "" : fmt::format("{:.2f}", 100 * raw.as<double>()));
    }
    return text;
}

std::string gallery_text(const Value& summary) {
    const auto number = [&](const char* key) { return summary.get<double>(key); };
    return fmt::format(
        "{} probes ({} of people in the gallery, {} with no usable face) against {} people; FAR {:g}, FPIR {:g}\n{}",
        number("probes"), number("mated"), number("missed"), number("people"), number("far"), number("fpir"),
        rates_text(summary));
}

std::string pairs_text(const Value& summary) {
    const auto number = [&](const char* key) { return summary.get<double>(key); };
    return fmt::format("{} pairs ({} files with no usable face); best threshold {:.3f}, FAR {:g}\n{}", number("pairs"),
                       number("missed"), number("threshold"), number("far"), rates_text(summary));
}

int evaluate(const Arguments& arguments) {
    arguments.refuse_together("reference", {"gallery", "pairs", "calibrate"});
    arguments.refuse_together("pairs", {"gallery", "calibrate"});
    arguments.refuse_together("shard", {"pairs", "calibrate"});
    const auto gallery = arguments.text("gallery");
    const auto calibration = arguments.text("calibrate");
    if (!gallery && !calibration && !arguments.has("pairs")) return evaluate_pictures(arguments);

    Session session(arguments, OnSignal::abandon);
    const char* graph = calibration ? "calibrate" : gallery ? "evaluate-gallery" : "evaluate-pairs";
    graph::Settings more{{"output", calibration}};
    if (is_gallery_file(arguments.text("input").value_or(""))) more["source"] = "enrolled";
    const Value summary = gallery ? run_against(session, arguments, graph, *gallery, "central", more)
                                  : summary_of(session.run(session.load(graph, more)));
    if (summary.is_nothing()) return input_failed;
    const auto text = calibration ? calibration_text : gallery ? gallery_text : pairs_text;
    session.print(summary, text(summary) + method_text(summary));
    return session.status();
}

}  // namespace

Command evaluate_command() {
    return {
        .name = "evaluate",
        .summary = "Measure recognition rates or picture quality, or calibrate thresholds.",
        .graphs = {"evaluate-gallery", "evaluate-pairs", "evaluate-pictures"},
        .operands = {option::input},
        .options = {{"gallery", "GALLERY", "measure a search of this gallery file, folder or CSV list", Option::own},
                    {"calibrate", "FILE", "write a calibration, measured on INPUT as it is and on any --gallery",
                     Option::own},
                    option::aligned_references},
        .listed = joined({{"reference", "metrics", "pairs", "scores", "fpir"}, listed::deciding, listed::describing}),
        .examples = {"evaluate restored --reference originals", "evaluate clips --gallery people --scores scores.csv",
                     "evaluate lfw --pairs pairs.txt",
                     "evaluate clips --gallery people --recogniser mine.onnx --calibrate mine.json"},
        .run = evaluate};
}

}  // namespace unshimmer::cli
