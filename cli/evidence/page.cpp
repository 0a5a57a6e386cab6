#include "cli/evidence/page.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/evidence/html.hpp"
#include "cli/evidence/record.hpp"
#include "cli/evidence/whereabouts.hpp"
#include "cli/strength.hpp"

namespace unshimmer::cli {
namespace {

using graph::Json;
using html::escaped;

constexpr auto generated_mark = "<mark>Generated</mark>";

std::string text_of(const Value& record, const char* key) {
    return record[key].kind() == Kind::text ? escaped(record.get<std::string>(key)) : "";
}

/// A name that is written from right to left then leaves the words round it in order.
std::string isolated(const std::string& name) { return "<bdi>" + escaped(name) + "</bdi>"; }

std::string score_of(const Value& record, const char* key) {
    const double score = record.get_or<double>(key, NAN);
    return std::isnan(score) ? "none" : fmt::format("{:.3f}", score);
}

std::string timecode(double seconds) {
    const long ms = std::lround(std::abs(seconds) * 1000);
    return fmt::format("{}{:02}:{:02}:{:02}.{:03}", seconds < 0 ? "-" : "", ms / 3'600'000, ms / 60'000 % 60,
                       ms / 1000 % 60, ms % 1000);
}

/// Such as "00:00:01.240 (frame 31)", for a prefix such as "first_".
std::string moment_of(const Value& still, const std::string& prefix) {
    return fmt::format("{} (frame {})", timecode(still.get_or(prefix + "time", 0.0)),
                       still.get_or(prefix + "frame", 0L));
}

std::string hash_text(const Json& file) {
    if (file.contains("changed")) return "<mark>None: it changed during the run</mark>";
    if (file.contains("stream")) return "none: it is a stream, which cannot be read again";
    return file.at("sha256").is_null() ? "none" : "<code>" + file.at("sha256").get<std::string>() + "</code>";
}

bool is_raw_generated(const Value& still) { return still.get_or("raw_generated", false); }

std::string picture(const Value& still, const char* key, const std::string& description) {
    return html::image(still.get<std::string>(key), description);
}

std::string whole_frame(const Value& still, bool is_video, bool generated) {
    if (!still.has("marked")) return "";
    const std::string what = is_video ? "The whole frame at " + moment_of(still, "") : "The whole picture";
    return html::figure(picture(still, "marked", "the whole frame, with the face marked"),
                        what + (generated ? std::string(" ") + generated_mark : ""), "whole");
}

std::string verdict(const Value& answer) {
    std::string text =
        fmt::format("<p><strong>{}</strong>: {}.</p>\n", text_of(answer, "decision"), text_of(answer, "reason"));
    const Value closest = answer.has("candidates") ? answer["candidates"].at(0) : answer;
    if (score_of(closest, "score") == "none") return text;
    text += closest.has("name") ? fmt::format("<p>Closest: <b>{}</b>. ", isolated(closest.get<std::string>("name")))
                                : "<p>";
    text += fmt::format("Score {}; raw score {}.", score_of(closest, "score"), score_of(closest, "raw_score"));
    if (score_of(answer, "threshold") != "none") text += fmt::format(" Threshold {}.", score_of(answer, "threshold"));
    if (const std::string strength = strength_text(closest); !strength.empty())
        text += fmt::format(" The closest comparison, taken alone, gives {}.", strength);
    return text + "</p>\n";
}

class Page {
public:
    Page(const std::vector<Json>& runs, const Exhibits& exhibits) : run_(runs.back()), exhibits_(exhibits) {
        std::set<Json> written;  // by one run, for the next
        for (const Json& run : runs) {
            for (const Json& file : run.at("inputs")) {
                if (written.contains(file.at("path"))) continue;
                if (inputs_.emplace(file.at("path"), file).second)
                    inputs_by_real_path_.emplace(
                        file.value("real", full_path(file.at("path").get<std::string>()).string()), file);
            }
            for (const Json& file : run.at("models")) models_.emplace(file.at("path"), file);
            for (const Json& file : outputs_in(run)) written.insert(file.at("path"));
        }
        for (const Json& file : outputs_in(run_)) outputs_.emplace(file.at("path"), file);
        for (const Value& track : tracks_in(exhibits.results)) {
            answers_[{track.get_or<std::string>("file", ""), track.get_or("stream", 0L), track.get_or("track", 0L)}] =
                track;
        }
    }

    std::string text() const {
        std::string body = heading();
        if (exhibits_.results.has("decision"))
            body += "<div class=\"answer\">" + verdict(exhibits_.results) + "</div>\n";
        body += provenance();
        for (std::size_t i = 0; i < exhibits_.clips.size(); ++i) body += clip_section(i);
        body += references() + meanings() + files();
        const char* title = !compares()                         ? "Record of a run"
                            : exhibits_.results.has("decision") ? "Face comparison"
                                                                : "Gallery search";
        return html::document(title, body);
    }

private:
    bool compares() const { return exhibits_.results["tracks"].kind() == Kind::list; }
    const char* input_noun() const { return compares() ? "Probe" : "Input"; }

    std::string heading() const {
        std::string date = run_.at("ended");
        std::ranges::replace(date, 'T', ' ');
        date.pop_back();
        const std::vector<std::string> command = run_.at("command");
        return html::facts({{"Date", date + " UTC"},
                            {"Program", "unshimmer " + run_.at("versions").at("unshimmer").get<std::string>()},
                            {"Command", "<code>" + escaped(fmt::to_string(fmt::join(command, " "))) + "</code>"},
                            {"Method", text_of(exhibits_.results, "method")}});
    }

    std::string provenance() const {
        const bool in_inputs = std::ranges::any_of(exhibits_.clips, &ClipExhibit::generated);
        const bool in_references = exhibits_.gallery_is_generated;
        if (!in_inputs && !in_references && !is_generated(exhibits_.results)) {
            return fmt::format(
                "<p><b>No generated pixels{}.</b> No generative model was used on these faces, and none of "
                "their files is labelled as generated. A file that another program altered, and did not "
                "label, cannot be told from a camera's.</p>\n",
                compares() ? " on either side" : "");
        }
        const auto side = [](bool generated) {
            return generated ? fmt::format("{} A generative model made some of these pixels.", generated_mark)
                             : std::string("As filmed, so far as the files' labels say.");
        };
        return "<p><b>This result rests on generated pixels.</b> A network made up their fine detail, so it is no "
               "evidence of how the person looks.</p>\n" +
               html::facts(
                   {{input_noun(), side(in_inputs)}, {"Reference", exhibits_.has_gallery ? side(in_references) : ""}});
    }

    std::string clip_section(std::size_t index) const {
        const auto& [clip, stills, generated] = exhibits_.clips[index];
        const Json& record = run_.at("clips").at(index);
        const auto file = clip.get_or("path", clip.get<std::string>("name"));
        std::string text = fmt::format("<h2>{} {}: {}{}</h2>\n", input_noun(), index + 1, isolated(file),
                                       clip.has("stream") ? fmt::format(", stream {}", clip.get<long>("stream")) : "");
        if (inputs_.contains(file)) text += fmt::format("<p>SHA-256 {}</p>\n", hash_text(inputs_.at(file)));
        for (const Json& message : record.at("messages"))
            text += fmt::format("<p>{}</p>\n", escaped(message.get<std::string>()));
        if (record.at("status") == "skipped") return text + "<p>Done by an earlier run.</p>\n";
        if (record.at("status") == "failed") return text + "<p><mark>Failed</mark></p>\n";
        if (record.at("status") == "stopped")
            text += fmt::format("<p><mark>Stopped</mark> after {} frames. The rest was not read.</p>\n",
                                record.at("frames").get<long>());

        const bool is_video = clip.get_or<std::string>("kind", "") != "picture";
        for (const auto& [track, still] : stills) {
            const auto found = answers_.find({file, clip.get_or("stream", 0L), track});
            const Value answer = found == answers_.end() ? Value() : found->second;
            const bool is_whole_answer = exhibits_.results.has("decision") && answers_.size() == 1 &&
                                         text_of(answer, "reason") == text_of(exhibits_.results, "reason");
            text += fmt::format(
                "<article>\n<div class=\"finding\"><h3>Track {}</h3>\n{}<div class=\"faces\">{}</div></div>\n"
                "<div class=\"beside\">{}<div>{}</div></div>\n</article>\n",
                track, answer.has("decision") && !is_whole_answer ? verdict(answer) : "", faces(still, answer),
                whole_frame(still, is_video, is_raw_generated(still)),
                track_facts(still, is_video) + candidates(answer));
        }
        return stills.empty() ? text + "<p>No track gave a still.</p>\n" : text;
    }

    /// The still, then the faces that it was compared with, and then what it was made from.
    std::string faces(const Value& still, const Value& answer) const {
        if (!still.has("crop")) return "";
        const auto marked = [](const std::string& caption, bool generated) {
            return generated ? caption + " " + generated_mark : caption;
        };
        const bool is_raw = still.get<std::string>("crop") == still.get<std::string>("raw");
        const std::string raw = picture(still, "raw", "raw"), caption = fmt::format("<b>{}</b>", input_noun());
        std::string text =
            is_raw ? html::figure(raw, marked(caption + ", unrestored", is_generated(still)))
                   : html::figure(html::wipe(raw, picture(still, "crop", "restored")),
                                  marked(caption + ", restored", is_generated(still)) +
                                      "<span class=\"screen\"><br>The slider uncovers the raw frame.</span>");
        for (const Value& comparison : comparisons_in(answer)) {
            const auto found = exhibits_.references.find(comparison.get_or<std::string>("reference", ""));
            if (found == exhibits_.references.end()) continue;
            const Reference& reference = found->second;
            text += html::figure(face_of(reference),
                                 marked(fmt::format("<b>{}</b>, reference {}<br>Score {}",
                                                    isolated(comparison.get_or("name", reference.name)),
                                                    number_of(found->first), score_of(comparison, "score")),
                                        reference.generated));
        }
        if (!is_raw) text += html::figure(raw, marked(caption + ", its best raw frame", is_raw_generated(still)));
        if (still.has("spread"))
            text += html::figure(picture(still, "spread", "uncertainty"), "Uncertainty: lighter is less sure");
        return text;
    }

    static std::string face_of(const Reference& reference) {
        return reference.still.has("thumbnail") ? picture(reference.still, "thumbnail", "reference")
                                                : "<div class=\"absent\">Not shown: its file is gone, or no longer "
                                                  "gives the face that was enrolled.</div>";
    }

    std::ptrdiff_t number_of(const std::string& reference) const {
        return std::distance(exhibits_.references.begin(), exhibits_.references.find(reference)) + 1;
    }

    static std::string track_facts(const Value& still, bool is_video) {
        const auto of_video = [&](const std::string& text) { return is_video ? text : ""; };
        return html::facts({{"Track", std::to_string(still.get_or("track", 0L))},
                            {"First seen", of_video(moment_of(still, "first_"))},
                            {"Last seen", of_video(moment_of(still, "last_"))},
                            {"Best frame", of_video(moment_of(still, ""))},
                            {"Frames fused", of_video(std::to_string(still.get_or("fused", 1L)))},
                            {"Between the eyes", fmt::format("{:.0f} px", still.get_or("eye_distance", 0.0))},
                            {"Not usable", is_ok(still) ? ""
                                                        : fmt::format("<mark>{}</mark> {}", text_of(still, "status"),
                                                                      text_of(still, "reason"))}});
    }

    static std::string candidates(const Value& answer) {
        if (answer["candidates"].size() == 0) return "";
        std::string text = "<table><tr><th>Rank<th>Candidate<th>Score<th>Raw score\n";
        for (int rank = 0; const Value& candidate : answer["candidates"].items()) {
            text += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}\n", ++rank, text_of(candidate, "name"),
                                score_of(candidate, "score"), score_of(candidate, "raw_score"));
        }
        return text + "</table>\n";
    }

    std::string references() const {
        std::string text = exhibits_.references.empty() ? "" : "<h2>References</h2>\n";
        for (const auto& [file, reference] : exhibits_.references) {
            const auto input = inputs_by_real_path_.find(file);
            // A gallery file keeps no hash of its photographs.
            const std::string hash = input != inputs_by_real_path_.end() ? hash_text(input->second)
                                     : reference.still.is_nothing()      ? ""
                                                                         : hash_text({{"sha256", hash_of(file)}});
            const bool is_video = reference.still.get_or<std::string>("kind", "") != "picture";
            text += fmt::format("<div class=\"beside reference\">{}<div><h3>Reference {}: {}</h3>\n{}</div></div>\n",
                                whole_frame(reference.still, is_video, is_raw_generated(reference.still)),
                                number_of(file), isolated(reference.name),
                                html::facts({{"File", isolated(file)},
                                             {"SHA-256", hash},
                                             {"Pixels", reference.generated ? generated_mark : "As filmed"}}));
        }
        return text;
    }

    std::string meanings() const {
        const auto decides = [](const Json& node) {
            return node.at("params").contains("far") && node.at("params").contains("miss");
        };
        const auto decider = std::ranges::find_if(run_.at("graph"), decides);
        if (!compares() || decider == run_.at("graph").end()) return "";
        const Json& params = decider->at("params");
        const auto percent = [&](const char* key) { return fmt::format("{:g} %", 100 * params.at(key).get<double>()); };
        const bool verifies = exhibits_.results.has("decision");

        std::string match = fmt::format(
            "Strangers who are like these two faces, in looks and in picture quality, score this high less than "
            "<b>{}</b> of "
            "the time. This is the false-match rate. It covers all of the comparisons behind {}.",
            percent("far"), verifies ? "the answer" : "one track's answer");
        std::string no_match = fmt::format(
            "The same person, filmed on another day and at this quality, scores this low less than <b>{}</b> of the "
            "time. This "
            "is the miss rate.",
            percent("miss"));
        if (!params.value("threshold", Json()).is_null()) {
            match = "The score reaches a threshold that the user chose. <b>No false-match rate is known for it.</b>";
            no_match = "The score is below that threshold. <b>No miss rate is known for it.</b>";
        }
        return "<h2>What the answers mean</h2>\n" +
               html::facts({{"match", match},
                            {verifies ? "no-match" : "not-in-gallery", no_match},
                            {"inconclusive", "Neither can be said. It neither names the person nor rules them out."},
                            {"Score",
                             "The likeness of two faces, from -1 to 1. It is not a probability. The raw score is "
                             "that of the probe's best frame, unrestored."}}) +
               "<p>Neither rate is the chance that this answer is wrong, which also depends on the other evidence. "
               "Both were measured on a calibration's faces, and have not been validated on casework.</p>\n";
    }

    std::string files() const {
        constexpr std::size_t most_listed = 100;
        std::string text = "<h2>Files and their SHA-256 hashes</h2>\n<table>\n";
        for (const auto& [kind, files] : {std::pair{"Input", &inputs_}, {"Output", &outputs_}, {"Model", &models_}}) {
            for (std::size_t count = 0; const auto& [path, file] : *files) {
                if (++count > most_listed) break;
                const std::string name = files == &models_ ? std::filesystem::path(path).filename().string() : path;
                text += fmt::format("<tr><th>{}<td>{}<td>{}\n", kind, isolated(name), hash_text(file));
            }
            if (files->size() > most_listed)
                text += fmt::format("<tr><th>{}<td>and {} more<td>A report lists them all.\n", kind,
                                    files->size() - most_listed);
        }
        return text + "</table>\n";
    }

    const Json& run_;
    const Exhibits& exhibits_;
    std::map<std::string, Json> inputs_, inputs_by_real_path_, outputs_, models_;
    std::map<std::tuple<std::string, long, long>, Value> answers_;  ///< by file, stream and track
};

}  // namespace

std::string page_of(const std::vector<Json>& runs, const Exhibits& exhibits) { return Page(runs, exhibits).text(); }

}  // namespace unshimmer::cli
