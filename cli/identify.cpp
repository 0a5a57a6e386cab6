#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/recognition.hpp"
#include "cli/strength.hpp"

namespace unshimmer::cli {
namespace {

std::string text_of(const Value& track) {
    const std::string revision = track.has("revises") ? "\n  in place of " + track.get<std::string>("revises") : "";
    std::string text = fmt::format("{}\n  {}: {}{}{}", track_text(track), track.get<std::string>("decision"),
                                   text_in(track, "reason"), revision, threshold_text(track, "\n  "));
    if (const std::string strength = strength_text(track["candidates"].at(0)); !strength.empty())
        text += fmt::format("\n  for the first candidate alone, {}", strength);
    for (int rank = 0; const Value& candidate : track["candidates"].items())
        text += fmt::format("\n  {:>3}. {}  {}", ++rank, scores_text(candidate), text_in(candidate, "name"));
    return text;
}

std::string early_text(const Value& answer) {
    const Value closest = answer["candidates"].at(0);
    return event_text(answer, closest,
                      answer.get<std::string>("decision") == "match" ? text_in(closest, "name") + ", " : "");
}

int identify(const Arguments& arguments) {
    bool has_tracks = false;
    Session session(arguments);
    session.narrate([&](const Value& event) {
        has_tracks = has_tracks || is_track_end(event);
        return is_track_end(event) ? text_of(event) : is_early_answer(event) ? early_text(event) : "";
    });
    const Value answer = run_against(session, arguments, "identify", arguments.text("gallery").value_or(""), "clear");
    if (answer.is_nothing()) return input_failed;
    session.print(answer, fmt::format("{}{}\n{}", has_tracks ? "" : "inconclusive: no face was found\n", score_legend,
                                      method_text(answer)));
    return session.status();
}

}  // namespace

Command identify_command() {
    return {
        .name = "identify",
        .summary = "Search a gallery for everyone in a picture or a video.",
        .graphs = {"identify"},
        .operands = {option::probe},
        .options = {{"gallery", "GALLERY", "a gallery file, a folder of people or a CSV list", Option::own, true},
                    option::subject,
                    option::aligned_references},
        .listed = joined({{"top"}, listed::deciding, listed::describing}),
        .examples = {"identify clip.mp4 --gallery people.gallery", "identify clips --gallery people --top 20 --json",
                     "identify clip.mp4 --gallery people.gallery --events"},
        .run = identify};
}

}  // namespace unshimmer::cli
