#include "tests/support/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace unshimmer::test {

namespace fs = std::filesystem;

fs::path source_file(const fs::path& relative) { return SOURCE_DIR / relative; }

fs::path built_file(const fs::path& relative) { return BUILD_DIR / relative; }

std::string read_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::system_error(errno, std::generic_category(), path.string());
    return (std::ostringstream() << file.rdbuf()).str();
}

TemporaryFolder::TemporaryFolder() {
    std::string name = fs::temp_directory_path() / "unshimmer-XXXXXX";
    if (!mkdtemp(name.data())) throw std::system_error(errno, std::generic_category(), name);
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view bytes) const {
    fs::path path = path_ / name;
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

}  // namespace unshimmer::test
