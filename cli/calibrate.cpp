#include "cli/commands.hpp"
#include "cli/recognition.hpp"

namespace unshimmer::cli {
namespace {

int calibrate(const Arguments& arguments) {
    const bool is_described = is_gallery_file(arguments.text("input").value_or(""));
    const graph::Settings more =
        is_described ? graph::Settings{{"source", "enrolled"}, {"mixed", true}} : graph::Settings{{"spoil", true}};
    Session session(arguments, OnSignal::abandon);
    const Value summary = summary_of(session.run(session.load("calibrate", more)));
    if (summary.is_nothing()) return input_failed;
    session.print(summary, calibration_text(summary) + method_text(summary));
    return session.status();
}

}  // namespace

Command calibrate_command() {
    return {
        .name = "calibrate",
        .summary = "Measure what a recogniser's scores mean, from a folder of photographs.",
        .graphs = {"calibrate"},
        .operands = {{"input", "FACES",
                      "photographs, with a subfolder for each person who has several; a CSV list; or a gallery file",
                      Option::setting, true}},
        .options = {{"output,o", "FILE.json", "the calibration to write", Option::setting, true}},
        .listed = {"recogniser", "method", "model", "aligned", "detector", "precision"},
        .examples = {"calibrate photos -o mine.json --recogniser mine.onnx",
                     "calibrate photos -o sharper.json --amount 1.5"},
        .run = calibrate};
}

}  // namespace unshimmer::cli
