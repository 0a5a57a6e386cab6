#pragma once

#include <filesystem>

#include "cli/options.hpp"
#include "cli/session.hpp"
#include "commands/galleries.hpp"

/// What the recognising commands share.
namespace unshimmer::cli {

namespace option {

inline const Option probe{"input", "PROBE", "a picture, a video, a folder of them, or a CSV list", Option::setting,
                          true};
inline const Option aligned_references{
    "aligned-references", "", "each reference is one aligned face, as --aligned says of the probe", Option::own};
inline const Option subject{
    "subject", "RULE", "of several faces in a reference, take only a `clear` subject (default), or the `central` one",
    Option::own};

}  // namespace option

namespace listed {

inline const Names describing = joined({{"method", "frames", "model", "recogniser"}, reading, finding});
inline const Names deciding{"far", "miss", "threshold", "calibration"};

}  // namespace listed

using commands::is_gallery_file;
using commands::summary_of;

/// Runs a recognising graph whose `gallery` is `references`, and gives its `summary_of`.
/// References that are not a gallery file are first enrolled into a private one, which is then removed.
Value run_against(Session& session, const Arguments& arguments, const std::string& graph, const std::string& references,
                  const std::string& subject, graph::Settings more = {});

/// A field that may hold a name or a path, as one line that cannot pass for another.
std::string text_in(const Value& record, const char* key);

/// A score for people to read, such as "0.931 (raw 0.874)".
std::string scores_text(const Value& record);

/// Such as "threshold 0.912" after `lead`, or nothing if the record has none.
std::string threshold_text(const Value& record, const char* lead);

/// Such as "clip.mp4, track 0, frames 0 to 31, 16 px between the eyes".
std::string track_text(const Value& track);

bool is_track_end(const Value& event);
bool is_early_answer(const Value& event);

/// What plain output says of either of those events, in one line. `subject` goes before the scores, which are
/// those of `compared`.
std::string event_text(const Value& event, const Value& compared, const std::string& subject = "");

/// What `calibrate` has measured.
std::string calibration_text(const Value& summary);

/// One line that says what a score is.
inline constexpr auto score_legend =
    "a score is the faces' likeness, from -1 to 1, and no probability; raw is that of the best single frame";

/// Names the method, and says whether any pixels were generated.
std::string method_text(const Value& summary);

}  // namespace unshimmer::cli
