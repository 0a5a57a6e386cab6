#pragma once

namespace unshimmer::fusion {

/// What a picture shows. A face fills the middle of its crop, and moves as one. A scene is a whole frame, in which most
/// things stand still and some move. A sharp scene also has more fine detail than a sharp face.
enum class Subject { face, scene };

}  // namespace unshimmer::fusion
