#include "lib/recognise/gallery/merge.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/evidence/report.hpp"
#include "cli/options.hpp"
#include "lib/files/file.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;

std::string merged(const std::vector<fs::path>& parts, const fs::path& output) {
    const fs::path kind = output.extension();
    if (kind == ".gallery") return to_bytes(recognise::merge_galleries(parts));
    if (kind == ".csv" || kind == ".npy") return recognise::merge_scores(parts, output);
    throw UsageError(output.string() + ": the output's name must end in .gallery, .csv, .npy or .json");
}

int merge(const Arguments& arguments) {
    const std::vector<std::string> names = arguments.all("files");
    const std::string output = arguments.text("output").value_or("");
    const auto existing = arguments.has("overwrite") ? files::Existing::replace : files::Existing::refuse;
    files::check_output(output, existing);
    const std::vector<fs::path> parts(names.begin(), names.end());
    if (fs::path(output).extension() == ".json") {
        write_report(output, merge_reports(parts), existing);
    } else {
        files::write_file(output, merged(parts, output), existing);
    }
    print_result(arguments, Value::record({{"path", output}, {"files", names.size()}}), output);
    return done;
}

}  // namespace

Command merge_command() {
    return {.name = "merge",
            .summary = "Join the galleries, score files or reports of shards.",
            .operands = {{"files", "FILE...", "gallery files, CSV files from --scores, or reports", Option::repeated,
                          true}},
            .options = {{"output,o", "FILE", "the .gallery, .csv, .npy or .json file to write", Option::own, true},
                        option::overwrite,
                        option::json},
            .examples = {"merge shard-*.gallery -o people.gallery", "merge scores-*.csv -o scores.npy"},
            .run = merge};
}

}  // namespace unshimmer::cli
