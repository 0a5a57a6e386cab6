#include "cli/evaluate_pictures.hpp"

#include <fmt/format.h>

#include "cli/session.hpp"

namespace unshimmer::cli {
namespace {

/// Keeps the graph from loading the networks that these metrics have no use for.
graph::Settings narrowed(graph::Settings given) {
    const std::string metrics = given["metrics"].is_nothing() ? "auto" : given["metrics"].as<std::string>();
    if (given["reference"].is_nothing()) {
        if (metrics != "auto" && metrics != "niqe") throw UsageError("every metric but niqe needs --reference DIR");
        return {{"metrics", "niqe"}};
    }
    if (metrics != "auto" && metrics.find("identity") == std::string::npos) return {{"identity", false}};
    return {};
}

std::string table_of(const Value& results) {
    std::string text = fmt::format("{:<10}{:>10}", "pictures", results.get_or("pictures", 0L));
    for (const std::string metric : {"psnr", "ssim", "identity", "lpips_vgg", "niqe", "fid"}) {
        if (!results.has(metric)) continue;
        text += fmt::format("\n{:<10}{:>10.4f}", metric, results.get<double>(metric));
        if (metric == "psnr") text += " dB";
        if (metric == "fid") text += fmt::format(" on the features of {}", results.get<std::string>("fid_features"));
        if (const Value count = results[metric + "_pictures"]; !count.is_nothing()) {
            text += fmt::format(" (of {} pictures)", count.as<long>());
        }
    }
    return text;
}

}  // namespace

int evaluate_pictures(const Arguments& arguments) {
    Session session(arguments, OnSignal::abandon);
    const graph::Settings more = arguments.has("graph") ? graph::Settings{} : narrowed(settings_of(arguments));
    const graph::RunResult result = session.run(session.load("evaluate-pictures", more));
    // The faces were counted once in each of the two pictures.
    session.print(result.summary().with({{"faces", {}}, {"tracks", {}}}), table_of(result.results));
    return session.status();
}

}  // namespace unshimmer::cli
