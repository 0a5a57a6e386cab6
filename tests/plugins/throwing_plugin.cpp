// Nodes that throw at each stage of a run.

#include <unshimmer/plugin.hpp>

using namespace unshimmer;

struct ThrowInSetup {
    static constexpr auto name = "throw-in-setup";
    EachFace faces;

    void setup(Call& /*call*/) { throw std::runtime_error("not today"); }
    Face process(const Face& face) const { return face; }
};

struct ThrowOnClip {
    static constexpr auto name = "throw-on-clip";
    Input in{"faces", "faces"};
    Output out{"faces", "faces"};

    void process(Call& call) const {
        if (call.clip().get<std::string>("name") == "a.png") throw std::runtime_error("not this clip");
        call.set(out, call.get(in));
    }
};

struct ThrowOnFace {
    static constexpr auto name = "throw-on-face";
    EachFace faces;

    Face process(const Face& /*face*/) const { throw std::runtime_error("not this face"); }
};

UNSHIMMER_PLUGIN("throwing", ThrowInSetup, ThrowOnClip, ThrowOnFace)
