#include "lib/recognise/gallery/merge.hpp"

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/evidence/report.hpp"
#include "cli/options.hpp"
#include "lib/files/file.hpp"
#include "lib/recognise/gallery/change.hpp"

namespace unshimmer::cli {
namespace {

namespace fs = std::filesystem;

void write_merged(const std::vector<fs::path>& parts, const fs::path& output, files::Existing existing) {
    const fs::path kind = output.extension();
    if (kind == ".gallery") {
        recognise::write_gallery(output, existing, [&] { return recognise::merge_galleries(parts); });
    } else if (kind == ".csv" || kind == ".npy") {
        files::write_file(output, recognise::merge_scores(parts, output), existing);
    } else if (kind == ".json") {
        write_report(output, merge_reports(parts), existing);
    } else {
        throw UsageError(output.string() + ": the output's name must end in .gallery, .csv, .npy or .json");
    }
}

int merge(const Arguments& arguments) {
    const std::vector<std::string> names = arguments.all("files");
    const std::string output = arguments.text("output").value_or("");
    const auto existing = arguments.has("overwrite") ? files::Existing::replace : files::Existing::refuse;
    files::check_output(output, existing);
    write_merged({names.begin(), names.end()}, output, existing);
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
