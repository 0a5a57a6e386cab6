// Nodes that do nothing, each with the ports, window and concurrency of one in `restore`'s graph.

#include <unshimmer/plugin.hpp>

namespace {

using namespace unshimmer;

/// As `detect`.
struct Find {
    static constexpr auto name = "idle-find";
    Input frame{"frame", "frame"};
    Output faces{"faces", "faces"};
    Value two = Value::list({1, 2});

    void process(Call& call) const { call.set(faces, two); }
};

/// As `follow`; and in order, as `track`, `select` and `fuse`.
template <Concurrency Kind>
struct Join {
    static constexpr auto name = Kind == Concurrency::parallel ? "idle-join" : "idle-join-in-order";
    static constexpr auto concurrency = Kind;
    Param<int> past{"past", 0, "how many ticks it reads behind"}, future{"future", 0, "and ahead"};
    Input frame{"frame", "frame", {}, Input::optional};
    Input found{"faces", "faces"};
    Output faces{"faces", "faces"};

    Window window() const { return {past, future}; }
    void process(Call& call) const { call.set(faces, call.get(found)); }
};

/// As `align` and `gan-invert`.
struct Map {
    static constexpr auto name = "idle-map";
    Input frame{"frame", "frame", {}, Input::optional};
    Input found{"faces", "faces", {}, Input::mapped};
    Output faces{"faces", "faces"};

    void process(Call& call) const { call.set(faces, call.item(found)); }
};

}  // namespace

UNSHIMMER_PLUGIN("idle", Find, Join<Concurrency::parallel>, Join<Concurrency::per_clip>, Map)
