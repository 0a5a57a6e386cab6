#include "lib/files/permissions.hpp"

#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <string>

namespace unshimmer::files {

namespace {

/// False if the model has an access list that the file did not take.
bool copy_access_list(const std::filesystem::path& model, int descriptor) {
    constexpr auto attribute = "system.posix_acl_access";
    std::string list(XATTR_SIZE_MAX, '\0');
    const ssize_t size = getxattr(model.c_str(), attribute, list.data(), list.size());
    if (size > 0) return fsetxattr(descriptor, attribute, list.data(), size, 0) == 0;
    fremovexattr(descriptor, attribute);  // the one that new files inherit from their folder
    return true;
}

}  // namespace

void copy_permissions(const std::filesystem::path& model, int descriptor, mode_t more_mode) {
    struct stat old{};
    if (stat(model.c_str(), &old) != 0) return;
    const bool same_group =
        fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
    mode_t mode = old.st_mode & ACCESSPERMS;
    // The group's bits were meant for that group and that list. Another group gets what everyone has.
    if (!same_group || !copy_access_list(model, descriptor)) mode = (mode & ~S_IRWXG) | ((mode & S_IRWXO) << 3U);
    fchmod(descriptor, mode | more_mode);  // it fails where a file system has no modes
}

}  // namespace unshimmer::files
