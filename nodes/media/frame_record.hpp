#pragma once

#include <memory>
#include <string>
#include <unshimmer/opencv.hpp>
#include <utility>
#include <vector>

#include "lib/media/frame.hpp"

/// What `read` and `write` share.
namespace unshimmer {

/// A frame as the record that edges carry. One from another plugin needs no more than an `image`.
template <>
struct Converter<media::Frame> {
    static constexpr auto source_type = "unshimmer.media.source";

    static Value to_value(const media::Frame& frame) {
        return Value::record({{"image", frame.image},
                              {"time", frame.time},
                              {"duration", frame.duration},
                              {"index", frame.index},
                              {"pixel_aspect", frame.pixel_aspect},
                              {"generated", frame.generated},
                              {"live", frame.live ? Value(true) : Value()},
                              {"follows_loss", frame.follows_loss ? Value(true) : Value()},
                              {"source", Value::opaque(source_type, frame.source)}});
    }

    static media::Frame from_value(const Value& frame) {
        return {.image = frame.image(),
                .time = frame.get_or("time", 0.0),
                .index = frame.get_or<std::int64_t>("index", 0),
                .pixel_aspect = frame.get_or("pixel_aspect", 1.0),
                .source = frame["source"].as_opaque<media::Source>(source_type),
                .generated = is_generated(frame),
                .duration = frame.get_or("duration", 0.0)};
    }
};

namespace media {

/// Holds a reader's or a writer's messages for the node to hand on, as a `Call` does not last as long as they do.
class PendingMessages {
public:
    Warn address() const {
        return [messages = messages_](const std::string& text) { messages->push_back(text); };
    }

    std::vector<std::string> take() { return std::exchange(*messages_, {}); }

private:
    std::shared_ptr<std::vector<std::string>> messages_ = std::make_shared<std::vector<std::string>>();
};

}  // namespace media
}  // namespace unshimmer
