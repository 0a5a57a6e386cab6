#include <unshimmer/plugin.hpp>

namespace unshimmer {
namespace {

struct FailOnTheLeft {
    static constexpr auto name = "fail-on-the-left";
    EachFace faces{needs("box")};

    static Face process(const Face& face) {
        if (face["box"].at(0).as<double>() < 160) throw std::runtime_error("it is on the left");
        return face;
    }
};

}  // namespace
}  // namespace unshimmer

UNSHIMMER_PLUGIN("frail", unshimmer::FailOnTheLeft)
