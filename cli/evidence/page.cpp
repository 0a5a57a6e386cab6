#include "cli/evidence/page.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "cli/strength.hpp"
#include "lib/files/base64.hpp"

namespace unshimmer::cli {
namespace {

constexpr auto head = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>unshimmer</title>
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 76rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1, h2, h3 { margin: 0 0 .4rem; }
h2 { margin-top: 1.2rem; padding-top: .8rem; border-top: 1px solid #8886; white-space: pre-wrap; }
article { display: flex; flex-wrap: wrap; gap: 1rem; margin: .8rem 0; }
article > div { flex: 1 1 18rem; }
figure { margin: 0; width: 16rem; }
figcaption, code { font-size: .85rem; opacity: .8; }
img, input { display: block; width: 100%; margin: 0; }
.wipe { position: relative; }
.wipe img + img { position: absolute; inset: 0; clip-path: inset(0 0 0 var(--split, 50%)); }
p { margin: .3rem 0; }
mark { padding: 0 .4rem; border-radius: .2rem; }
td, th { padding: .1rem .9rem .1rem 0; text-align: left; font-variant-numeric: tabular-nums; }
</style>
<script>
addEventListener("input", e => e.target.parentNode.style.setProperty("--split", e.target.value + "%"));
</script>
)html";

std::string escaped(std::string_view text) {
    std::string html;
    for (const char c : text) {
        const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
        html += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
    }
    return html;
}

std::string text_of(const Value& record, const char* key) {
    return record[key].kind() == Kind::text ? escaped(record.get<std::string>(key)) : "";
}

std::string score_of(const Value& record, const char* key) {
    const double score = record.get_or<double>(key, NAN);
    return std::isnan(score) ? "none" : fmt::format("{:.3f}", score);
}

std::string image(const Value& png, const char* description) {
    return fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)", description,
                       files::to_base64(png.as<std::string>()));
}

std::string figures(const Value& still) {
    if (!still.has("crop") || !still.has("raw")) return "";
    const char* kind = is_generated(still) ? "generated" : "restored";
    std::string html =
        fmt::format(R"(<figure><div class="wipe">{0}{1}</div><input type="range" aria-label="raw or {2}">)"
                    "<figcaption>Raw frame, left; {2}, right</figcaption></figure>\n"
                    "<figure>{1}<figcaption>The {2} still</figcaption></figure>\n",
                    image(still["raw"], "raw"), image(still["crop"], kind), kind);
    if (still.has("spread")) {
        html += fmt::format("<figure>{}<figcaption>Uncertainty: lighter is less sure</figcaption></figure>\n",
                            image(still["spread"], "uncertainty"));
    }
    return html;
}

std::string facts(const Value& still) {
    std::string html =
        fmt::format("<h3>Track {}</h3>\n<p>Frames {} to {}; {} fused; {:.0f} px between the eyes.</p>\n",
                    still.get_or("track", 0L), still.get_or("first_frame", 0L), still.get_or("last_frame", 0L),
                    still.get_or("fused", 1L), still.get_or("eye_distance", 0.0));
    if (!is_ok(still)) {
        return html + fmt::format("<p><mark>{}</mark> {}</p>\n", text_of(still, "status"), text_of(still, "reason"));
    }
    return html + (is_generated(still) ? "<p><mark>Generated</mark> A network made up its fine detail.</p>\n"
                                       : "<p>No generated pixels.</p>\n");
}

/// Of a track, or of the whole run.
std::string decision(const Value& answer) {
    if (!answer.has("decision")) return "";
    std::string html =
        fmt::format("<p><strong>{}</strong>: {}</p>\n", text_of(answer, "decision"), text_of(answer, "reason"));
    if (!std::isnan(answer.get_or<double>("threshold", NAN)))
        html += fmt::format("<p>Threshold {}.</p>\n", score_of(answer, "threshold"));
    const std::string strength = strength_text(answer.has("candidates") ? answer["candidates"].at(0) : answer);
    if (!strength.empty()) html += fmt::format("<p>The closest comparison gives {}.</p>\n", strength);
    if (answer["candidates"].size() == 0) {
        return html + fmt::format("<p>Score {}; raw score {}.</p>\n", score_of(answer, "score"),
                                  score_of(answer, "raw_score"));
    }
    html += "<table><tr><th>Candidate<th>Score<th>Raw score\n";
    for (const Value& candidate : answer["candidates"].items()) {
        html += fmt::format("<tr><td>{}<td>{}<td>{}\n", text_of(candidate, "name"), score_of(candidate, "score"),
                            score_of(candidate, "raw_score"));
    }
    return html + "</table>\n";
}

/// What was decided about each track, by its file, its stream and its number.
using Answers = std::map<std::tuple<std::string, long, long>, Value>;

std::string section(const graph::ClipResult& clip, const Answers& answers) {
    const auto file = clip.clip.get_or("path", clip.clip.get<std::string>("name"));
    std::string html = fmt::format(
        "<h2>{}</h2>\n",
        escaped(clip.clip.has("stream") ? fmt::format("{}, stream {}", file, clip.clip.get<long>("stream")) : file));
    for (const graph::Diagnostic& said : clip.diagnostics) html += fmt::format("<p>{}</p>\n", escaped(said.message));
    if (clip.done_before) return html + "<p>Done by an earlier run.</p>\n";
    if (clip.ending == Ending::failed) return html + "<p><mark>Failed</mark></p>\n";

    std::multimap<long, Value> stills;
    for (const graph::Note& note : clip.notes) {
        if (note.name == "pictures") stills.emplace(note.value.get_or("track", 0L), note.value);
    }
    for (const auto& [track, still] : stills) {
        const auto answer = answers.find({file, clip.clip.get_or("stream", 0L), track});
        html += fmt::format("<article>\n{}<div>{}{}</div>\n</article>\n", figures(still), facts(still),
                            answer == answers.end() ? "" : decision(answer->second));
    }
    return stills.empty() ? html + "<p>No track gave a still.</p>\n" : html;
}

}  // namespace

std::string page_of(const graph::RunResult& result, const std::vector<std::string>& command) {
    Answers answers;
    if (result.results["tracks"].kind() == Kind::list) {
        for (const Value& track : result.results["tracks"].items()) {
            answers[{track.get_or<std::string>("file", ""), track.get_or("stream", 0L), track.get_or("track", 0L)}] =
                track;
        }
    }
    std::string html = fmt::format("{}<h1>unshimmer {}</h1>\n<code>{}</code>\n{}", head, escaped(command.front()),
                                   escaped(fmt::to_string(fmt::join(command, " "))), decision(result.results));
    for (const graph::ClipResult& clip : result.clips) html += section(clip, answers);
    return html + "</html>\n";
}

}  // namespace unshimmer::cli
