#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace unshimmer::files {

/// The SHA-256 of bytes that come in pieces.
class Sha256 {
public:
    Sha256();

    void add(std::string_view bytes);

    /// 64 lower-case hexadecimal digits. Nothing may be added afterwards.
    std::string finish();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string sha256(std::string_view bytes);

/// Reads the file in pieces. Throws, with the path, if it cannot.
std::string sha256_of_file(const std::filesystem::path& path);

}  // namespace unshimmer::files
