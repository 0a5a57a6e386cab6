#include "cli/recognition.hpp"

#include <fmt/format.h>

#include <cmath>

#include "lib/files/text.hpp"

namespace unshimmer::cli {

Value run_against(Session& session, const Arguments& arguments, const std::string& graph, const std::string& references,
                  const std::string& subject, graph::Settings more) {
    const graph::Settings given = all_given(arguments);
    if (!more.contains("source")) commands::check_probe(given);
    const commands::References compared(references, given, subject);
    std::optional<RemovedOnSignal> removed;
    if (compared.folder()) removed.emplace(compared.folder()->path().c_str());
    more["gallery"] = compared.gallery();
    const graph::Graph main = session.load(graph, more);
    if (compared.folder()) session.run(session.load_auxiliary("references", compared.enrolling()), Purpose::prepares);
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
