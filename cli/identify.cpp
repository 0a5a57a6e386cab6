#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/recognition.hpp"
#include "cli/strength.hpp"

namespace unshimmer::cli {
namespace {

std::string text_of(const Value& answer) {
    std::string text = answer["tracks"].size() == 0 ? "inconclusive: no face was found\n" : "";
    for (const Value& track : answer["tracks"].items()) {
        text += fmt::format("{}\n  {}: {}{}\n", track_text(track), track.get<std::string>("decision"),
                            text_in(track, "reason"), threshold_text(track, "\n  "));
        if (const std::string strength = strength_text(track["candidates"].at(0)); !strength.empty())
            text += fmt::format("  for the first candidate alone, {}\n", strength);
        for (int rank = 0; const Value& candidate : track["candidates"].items()) {
            text += fmt::format("  {:>3}. {}  {}\n", ++rank, scores_text(candidate), text_in(candidate, "name"));
        }
    }
    return fmt::format("{}{}\n{}", text, score_legend, method_text(answer));
}

int identify(const Arguments& arguments) {
    Session session(arguments);
    const Value answer = run_against(session, arguments, "identify", arguments.text("gallery").value_or(""), "clear");
    if (answer.is_nothing()) return input_failed;
    session.print(answer, text_of(answer));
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
        .examples = {"identify clip.mp4 --gallery people.gallery", "identify clips --gallery people --top 20 --json"},
        .run = identify};
}

}  // namespace unshimmer::cli
