#include "lib/recognise/gallery/gallery.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <ranges>
#include <stdexcept>

#include "lib/files/file.hpp"
#include "lib/files/names.hpp"
#include "lib/files/order.hpp"

namespace unshimmer::recognise {

namespace {

static_assert(std::endian::native == std::endian::little, "gallery files are little-endian");

constexpr std::uint32_t version = 2;
constexpr std::uint32_t generated_flag = 1;
constexpr std::uint32_t raw_flag = 2;

std::uint32_t checksum(std::string_view bytes) {
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

struct Writer {
    std::string bytes{gallery_magic};

    void block(const void* data, std::size_t size) { bytes.append(static_cast<const char*>(data), size); }
    void number(std::uint32_t value) { block(&value, sizeof value); }
    void text(const std::string& value) {
        number(value.size());
        bytes += value;
    }
    void signature(const Signature& value) {
        block(&value.blur, sizeof(float));
        block(value.descriptor.data(), value.descriptor.size() * sizeof(float));
        text(value.treatment);
    }
};

/// Version 1 kept only a face's method, so its settings are taken to have been the defaults.
std::string usual_treatment(const std::string& method) {
    if (method == "fuse") return "fuse, deconvolve fused_only=true";
    if (method == "gan") return "fuse, gan-invert";
    return method == "diffusion" ? "fuse, diffusion-restore" : method;
}

/// Takes values from the front of a file's bytes. Nothing is allocated until its bytes are known to be there.
struct Reader {
    const std::filesystem::path& path;
    std::string_view rest;
    std::uint32_t its_version = version;

    [[noreturn]] void damaged(std::string_view how) const {
        throw std::runtime_error(
            fmt::format("{}: the gallery is damaged ({}); restore a copy of it, or enrol again", path.string(), how));
    }
    std::string_view block(std::size_t size) {
        if (size > rest.size()) damaged("it ends early");
        const std::string_view taken = rest.substr(0, size);
        rest.remove_prefix(size);
        return taken;
    }
    std::uint32_t number() {
        std::uint32_t value = 0;
        std::memcpy(&value, block(sizeof value).data(), sizeof value);
        return value;
    }
    std::string text() { return std::string(block(number())); }
    std::string name() { return files::normal_name(block(number())); }
    std::vector<float> floats(std::size_t count) {
        if (count == 0) damaged("its descriptors are empty");
        const std::string_view bytes = block(count * sizeof(float));
        std::vector<float> values(count);
        std::memcpy(values.data(), bytes.data(), bytes.size());
        if (!std::ranges::all_of(values, [](float v) { return std::isfinite(v); })) damaged("a number is not finite");
        return values;
    }
    Signature signature(std::size_t length) {
        const float blur = floats(1).front();
        return {floats(length), blur, its_version > 1 ? text() : ""};
    }
    Entry entry(std::size_t length) {
        Entry value{name(), text(), text()};
        const std::uint32_t flags = number();
        value.generated = (flags & generated_flag) != 0;
        value.signature = signature(length);
        if ((flags & raw_flag) != 0) value.raw = signature(length);
        if (its_version == 1 && value.raw) value.signature.treatment = usual_treatment(value.method);
        return value;
    }
};

/// Names are parsed once, and not for each comparison.
template <class Item>
void sort_items(std::vector<Item>& items) {
    std::vector<std::pair<std::filesystem::path, Item>> keyed;
    keyed.reserve(items.size());
    for (Item& item : items) keyed.emplace_back(std::filesystem::path(item.file), std::move(item));
    std::ranges::stable_sort(keyed, files::listed_before, &std::pair<std::filesystem::path, Item>::first);
    std::ranges::move(keyed | std::views::values, items.begin());
}

}  // namespace

void sort_by_file(Gallery& gallery) {
    sort_items(gallery.entries);
    sort_items(gallery.misses);
}

std::string to_bytes(const Gallery& gallery) {
    Writer out;
    out.number(version);
    out.text(gallery.recogniser.name);
    out.text(gallery.recogniser.fingerprint);
    out.number(gallery.entries.empty() ? 0 : gallery.entries.front().signature.descriptor.size());
    out.number(gallery.entries.size());
    for (const Entry& entry : gallery.entries) {
        for (const std::string* text : {&entry.name, &entry.file, &entry.method}) out.text(*text);
        out.number((entry.generated ? generated_flag : 0) | (entry.raw ? raw_flag : 0));
        out.signature(entry.signature);
        if (entry.raw) out.signature(*entry.raw);
    }
    out.number(gallery.misses.size());
    for (const Miss& miss : gallery.misses) {
        for (const std::string* text : {&miss.name, &miss.file, &miss.reason}) out.text(*text);
    }
    out.number(checksum(out.bytes));
    return std::move(out.bytes);
}

std::optional<Recogniser> recogniser_of_gallery(const std::filesystem::path& path) {
    // A large gallery is read whole, and checked, only by whoever searches it.
    constexpr std::uintmax_t large_bytes = 1U << 24U;
    if (std::error_code error; std::filesystem::file_size(path, error) < large_bytes || error) {
        const Gallery gallery = read_gallery(path);
        return gallery.entries.empty() ? std::nullopt : std::optional(gallery.recogniser);
    }
    std::string start(1U << 16U, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    Reader in{path, start};
    if (in.block(gallery_magic.size()) != gallery_magic || in.number() > version) return read_gallery(path).recogniser;
    return Recogniser{in.text(), in.text()};
}

Gallery read_gallery(const std::filesystem::path& path) {
    const std::string file = files::read_file(path, std::uintmax_t{1} << 35);
    const std::string_view bytes = file;
    if (!bytes.starts_with(gallery_magic)) {
        throw std::runtime_error(fmt::format(
            "{}: is not a gallery file, or its start is damaged; `unshimmer enrol` makes one", path.string()));
    }
    // Every version keeps the magic, the version and the checksum in place, so damage is never taken for novelty.
    const std::string_view body = bytes.substr(0, bytes.size() - sizeof(std::uint32_t));
    Reader in{path, body};
    if (Reader{path, bytes.substr(body.size())}.number() != checksum(body)) in.damaged("its checksum is wrong");
    in.block(gallery_magic.size());
    in.its_version = in.number();
    if (in.its_version < 1 || in.its_version > version) {
        throw std::runtime_error(
            fmt::format("{}: is a gallery of version {}, and this release reads up to version {}; "
                        "use a later release, or enrol again",
                        path.string(), in.its_version, version));
    }

    Gallery gallery{{in.text(), in.text()}};
    const std::size_t length = in.number();
    for (std::uint32_t left = in.number(); left > 0; --left) gallery.entries.push_back(in.entry(length));
    for (std::uint32_t left = in.number(); left > 0; --left)
        gallery.misses.push_back({in.name(), in.text(), in.text()});
    if (!in.rest.empty()) in.damaged("bytes follow its end");
    return gallery;
}

}  // namespace unshimmer::recognise
