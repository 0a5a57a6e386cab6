#include <unshimmer/plugin.hpp>

namespace unshimmer::basic {

struct Pass {
    static constexpr auto name = "pass";
    static constexpr auto help = "Gives its input unchanged. For tests.";
    Input in{"in", "any"};
    Output out{"out", "any"};

    void process(Call& call) const { call.set(out, call.get(in)); }
};
UNSHIMMER_NODE(Pass)

}  // namespace unshimmer::basic
