#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace unshimmer::commands {

/// A temporary folder that only this user can read, as faces and their descriptors are personal data.
class PrivateFolder {
public:
    explicit PrivateFolder(const std::filesystem::path& stem = std::filesystem::temp_directory_path() / "unshimmer")
        : path_(stem.string() + "-XXXXXX") {
        if (mkdtemp(path_.data()) == nullptr) {
            throw std::system_error(errno, std::generic_category(),
                                    path_ + ": set TMPDIR to a folder that can be written");
        }
    }
    ~PrivateFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    PrivateFolder(const PrivateFolder&) = delete;
    PrivateFolder& operator=(const PrivateFolder&) = delete;

    const std::string& path() const { return path_; }
    std::string file(const std::string& name) const { return path_ + "/" + name; }

private:
    std::string path_;
};

}  // namespace unshimmer::commands
