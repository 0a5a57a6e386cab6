#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace unshimmer::test {

/// A path in the source tree, such as "share/demo/portrait.jpg".
std::filesystem::path source_file(const std::filesystem::path& relative);

/// A path in the build tree, such as "bin/unshimmer".
std::filesystem::path built_file(const std::filesystem::path& relative);

/// A built-in plugin, such as "face".
inline std::filesystem::path plugin_file(const std::string& name) {
    return built_file("lib/unshimmer/" + name + ".so");
}

std::string read_file(const std::filesystem::path& path);

/// A new folder that is removed, with its contents, when this goes.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Writes a file, and the folders above it, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

}  // namespace unshimmer::test
