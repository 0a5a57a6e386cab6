#include <unshimmer/plugin.hpp>

namespace unshimmer::basic {
namespace {

/// Colour ramps that move one pixel on each frame.
Value ramps(int width, int height, std::int64_t frame) {
    using Pixels = std::vector<std::uint8_t>;
    auto pixels = std::make_unique<Pixels>(static_cast<std::size_t>(width) * height * 3);
    auto sample = pixels->begin();
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            *sample++ = static_cast<std::uint8_t>((x + frame) % width * 256 / width);
            *sample++ = static_cast<std::uint8_t>((y + frame) % height * 256 / height);
            *sample++ = static_cast<std::uint8_t>(frame);
        }
    }
    const us_tensor tensor{sizeof tensor, US_U8, US_HOST, 3, {height, width, 3}, pixels->data()};
    return Value::adopt(
        host().make_tensor(&tensor, pixels.release(), [](void* owner) { delete static_cast<Pixels*>(owner); }));
}

}  // namespace

struct Pattern {
    static constexpr auto name = "pattern";
    static constexpr auto help = "A clip of small moving ramps, at 25 frames a second. For tests.";
    Param<std::int64_t> frames{"frames", 25, {1, 1e9}, "how many frames to give"};
    Param<int> width{"width", 16, {1, 8192}, "a frame's width", "px"};
    Param<int> height{"height", 16, {1, 8192}, "a frame's height", "px"};
    Output frame{"frame", "frame", adds("image", "time")};

    struct State {};

    std::vector<Value> clips(Call& /*call*/) const { return {Value::record({{"name", name}, {"kind", "video"}})}; }

    State open(Call& call) const {
        call.expect(frames);
        return {};
    }

    bool next(State& /*state*/, Call& call) const {
        if (call.tick() == frames) return false;
        call.set(frame, Value::record({{"image", ramps(width, height, call.tick())}, {"time", call.tick() / 25.0}}));
        return true;
    }
};
UNSHIMMER_NODE(Pattern)

}  // namespace unshimmer::basic
