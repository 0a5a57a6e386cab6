#pragma once

#include "graph/run/run.hpp"

/// The pictures that a page shows and a case keeps. A still is a record of a face's plain fields and of files' bytes:
/// the PNG files `raw`, `crop` and `spread`, or else the JPEG file `thumbnail`; and `marked`, its whole frame as JPEG.
/// It may lack any of them.
namespace unshimmer::cli {

/// What it takes to run graphs as a command does.
struct Workshop {
    const plugins::Registry& registry;
    graph::RunOptions options;
    std::function<graph::Graph(const graph::Settings&)> enrolling;  ///< loads the graph that enrols references
};

struct ClipExhibit {
    Value clip;                    ///< as the source lists it
    std::map<long, Value> stills;  ///< by track
    bool generated = false;        ///< any of its faces, in a still or a frame
};

/// A file in a gallery that an answer names.
struct Reference {
    std::string name;
    bool generated = false;
    Value still;  ///< nothing if the file no longer gives the face that was enrolled
};

struct Exhibits {
    Value results;
    std::vector<ClipExhibit> clips;
    std::map<std::string, Reference> references;  ///< by file
    bool has_gallery = false;
    bool gallery_is_generated = false;  ///< any of its faces, named or not
};

/// Of a run that noted all of its pictures. Its clips are read again for their whole frames, and so are the references
/// that its results name.
Exhibits exhibits_of(const graph::Graph& graph, const graph::RunResult& result, const Workshop& workshop);

/// The records of the comparisons behind a track's answer: its candidates, or else itself.
std::vector<Value> comparisons_in(const Value& track);

/// The tracks in a run's results.
std::vector<Value> tracks_in(const Value& results);

}  // namespace unshimmer::cli
