#include "cli/recognition.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>

#include "cli/private_folder.hpp"
#include "lib/files/text.hpp"
#include "lib/network/run/network.hpp"
#include "lib/recognise/gallery/gallery.hpp"

namespace unshimmer::cli {

namespace fs = std::filesystem;

bool is_gallery_file(const fs::path& path) {
    if (std::error_code unreachable; !fs::is_regular_file(path, unreachable)) return false;
    std::string start(recognise::gallery_magic.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return path.extension() == ".gallery" || start == recognise::gallery_magic;
}

Value summary_of(const graph::RunResult& result) { return result.results.has("method") ? result.summary() : Value(); }

Value run_against(Session& session, const Arguments& arguments, const std::string& graph, const std::string& references,
                  const std::string& subject, graph::Settings more) {
    const std::string probe = arguments.text("input").value_or("");
    if (is_gallery_file(probe) && !more.contains("source"))
        throw UsageError(probe + ": is a gallery, and the probe comes first: a picture, a video or a folder");
    std::optional<PrivateFolder> folder;
    if (!is_gallery_file(references)) folder.emplace();
    more["gallery"] = folder ? folder->file("references.gallery") : references;
    const graph::Graph main = session.load(graph, more);
    const network::KeepLoaded for_both_runs;
    if (folder) {
        // References are never generated. They share the probe's networks, and none of the ways in which it is read.
        const graph::Settings enrolling{{"input", references},
                                        {"output", more["gallery"]},
                                        {"method", arguments.text("method") == "none" ? "none" : "fuse"},
                                        {"subject", arguments.text("subject").value_or(subject)},
                                        {"aligned", arguments.has("aligned-references")},
                                        {"gallery", is_gallery_file(probe) ? Value(probe) : Value()}};
        session.run(session.load_auxiliary("references", enrolling), Purpose::prepares);
    }
    return summary_of(session.run(main));
}

std::string text_in(const Value& record, const char* key) { return files::printable(record.get<std::string>(key)); }

std::string scores_text(const Value& record) {
    const auto score = record.get<double>("score");
    return std::isnan(score) ? "none" : fmt::format("{:.3f} (raw {:.3f})", score, record.get<double>("raw_score"));
}

std::string threshold_text(const Value& record, const char* lead) {
    const auto threshold = record.get<double>("threshold");
    return std::isnan(threshold) ? "" : fmt::format("{}threshold {:.3f}", lead, threshold);
}

std::string track_text(const Value& track) {
    const auto number = [&](const char* key) { return track.get<double>(key); };
    const std::string frames = number("first_frame") == number("last_frame")
                                   ? ""
                                   : fmt::format(", frames {} to {} ({:.2f} to {:.2f} s)", number("first_frame"),
                                                 number("last_frame"), number("first_time"), number("last_time"));
    const std::string stream = track.has("stream") ? fmt::format(", stream {}", number("stream")) : "";
    return fmt::format("{}{}, track {}{}, {:.0f} px between the eyes", text_in(track, "file"), stream, number("track"),
                       frames, number("eye_distance"));
}

bool is_track_end(const Value& event) { return event.get<std::string>("event") == "track" && event.has("decision"); }

bool is_early_answer(const Value& event) {
    return event.get<std::string>("event") == "answer" && event.get_or("early", false);
}

std::string event_text(const Value& event, const Value& compared, const std::string& subject) {
    return fmt::format("{}{}: {}, {}score {}{}{}", is_early_answer(event) ? "so far: " : "", track_text(event),
                       event.get<std::string>("decision"), subject, scores_text(compared),
                       event.has("revises") ? ", in place of " + event.get<std::string>("revises") : "",
                       event.get<bool>("generated") ? ", on GENERATED pixels" : "");
}

std::string calibration_text(const Value& summary) {
    const auto number = [&](const char* key) { return summary.get<double>(key); };
    const std::string misses = std::isnan(number("lowest_miss"))
                                   ? "too few to rule anyone out"
                                   : fmt::format("--miss can go down to {:.1g}", number("lowest_miss"));
    return fmt::format(
        "calibrated on {} faces\n{} pairs of strangers who look alike: a comparison's false-match rate can go down to "
        "{:.1g}\n{} people with several files: {}\n",
        summary.get<long>("subjects"), summary.get<long>("impostor_pairs"), number("lowest_far"),
        number("genuine_people"), misses);
}

std::string method_text(const Value& summary) {
    return fmt::format(
        "method {}: {}", summary.get<std::string>("method"),
        summary.get<bool>("generated") ? "this result rests on GENERATED pixels" : "no generated pixels");
}

}  // namespace unshimmer::cli
