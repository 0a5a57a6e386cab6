#include "lib/files/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

namespace unshimmer::files {

std::map<std::string, std::string> unpack(std::string_view archive,
                                          const std::function<bool(const std::string&)>& wanted) {
    constexpr la_int64_t most_bytes = 1 << 26;
    const std::unique_ptr<struct archive, int (*)(struct archive*)> reader(archive_read_new(), archive_read_free);
    archive_read_support_filter_gzip(reader.get());
    archive_read_support_format_tar(reader.get());
    archive_read_support_format_zip(reader.get());
    std::map<std::string, std::string> found;
    if (archive_read_open_memory(reader.get(), archive.data(), archive.size()) != ARCHIVE_OK) return found;
    for (archive_entry* entry = nullptr;;) {
        const int status = archive_read_next_header(reader.get(), &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return found;
        const char* path = archive_entry_pathname(entry);
        const la_int64_t size = archive_entry_size(entry);
        if (!path || size <= 0 || size > most_bytes || !wanted(path)) continue;
        std::string bytes(size, '\0');
        if (archive_read_data(reader.get(), bytes.data(), bytes.size()) == size) found[path] = std::move(bytes);
    }
}

}  // namespace unshimmer::files
