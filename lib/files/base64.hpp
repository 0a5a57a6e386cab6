#pragma once

#include <openssl/evp.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace unshimmer::files {

inline std::string to_base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), reinterpret_cast<const unsigned char*>(bytes.data()),
                    static_cast<int>(bytes.size()));
    return text;
}

/// Throws unless the text holds `size` bytes.
inline std::string from_base64(std::string_view text, std::size_t size) {
    std::string bytes(text.size() / 4 * 3, '\0');
    if (text.size() != (size + 2) / 3 * 4 ||
        EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                        reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size())) < 0) {
        throw std::runtime_error("a text is not the Base64 of as many bytes as it should hold");
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace unshimmer::files
