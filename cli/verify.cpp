#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/recognition.hpp"
#include "cli/strength.hpp"
#include "lib/files/text.hpp"

namespace unshimmer::cli {
namespace {

std::string text_of(const Value& answer, const std::string& reference) {
    std::string text = fmt::format("{}: {}\nscore {}{}", answer.get<std::string>("decision"), text_in(answer, "reason"),
                                   scores_text(answer), threshold_text(answer, ", "));
    if (const std::string strength = strength_text(answer); !strength.empty()) text += "\n" + strength;
    if (answer.has("reference") && (std::filesystem::is_directory(reference) || is_gallery_file(reference))) {
        text += fmt::format("\nclosest: {}\nall of {} is taken for one person; `identify` tells people apart",
                            text_in(answer, "reference"), files::printable(reference));
    }
    for (const Value& track : tracks_in(answer)) {
        text += fmt::format("\n  {}: {}, score {}", track_text(track), track.get<std::string>("decision"),
                            scores_text(track));
    }
    if (answer.has("rate_per"))
        text += "\nthe error rates are for each track, so the more strangers pass, the likelier a false match is";
    return fmt::format("{}\n{}\n{}", text, score_legend, method_text(answer));
}

int verify(const Arguments& arguments) {
    Session session(arguments);
    session.narrate([](const Value& event) {
        return is_early_answer(event) || is_track_end(event) ? event_text(event, event) : "";
    });
    const std::string reference = arguments.text("reference").value_or("");
    const Value answer = run_against(session, arguments, "verify", reference, "clear");
    if (answer.is_nothing()) return input_failed;
    session.print(answer, text_of(answer, reference));
    return session.status();
}

}  // namespace

Command verify_command() {
    return {
        .name = "verify",
        .summary = "Decide whether a person is in a picture or a video.",
        .graphs = {"verify"},
        .operands = {option::probe,
                     {"reference", "REFERENCE",
                      "that person: a picture, a video, a folder, a CSV list or a gallery file", Option::own, true}},
        .options = {option::subject, option::aligned_references},
        .listed = joined({listed::deciding, listed::describing}),
        .examples = {"verify clip.mp4 portrait.jpg", "verify clip.mp4 people/ada --far 0.001 --json",
                     "verify clip.mp4 people/ada --events"},
        .run = verify};
}

}  // namespace unshimmer::cli
