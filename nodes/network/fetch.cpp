#include "nodes/network/fetch.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <memory>
#include <stdexcept>

#include "nodes/files/file.hpp"
#include "nodes/files/sha256.hpp"
#include "nodes/network/espdl.hpp"
#include "nodes/network/weights.hpp"

namespace unshimmer::network {

namespace {

constexpr long patience_s = 60;

using Receive = std::function<void(std::string_view)>;

/// What libcurl's callbacks reach. They are C's, so an exception waits here until the transfer has ended.
struct Transfer {
    const Receive& receive;
    const FetchProgress& progress;
    std::exception_ptr failure;

    bool succeeds(const std::function<bool()>& step) noexcept {
        try {
            return step();
        } catch (...) {
            failure = std::current_exception();
            return false;
        }
    }

    static std::size_t on_bytes(char* bytes, std::size_t /*one*/, std::size_t count, Transfer* self) {
        const auto step = [&] {
            self->receive({bytes, count});
            return true;
        };
        return self->succeeds(step) ? count : CURL_WRITEFUNC_ERROR;
    }

    static int on_progress(Transfer* self, curl_off_t total, curl_off_t done, curl_off_t, curl_off_t) {
        return self->succeeds([&] { return self->progress(done, total); }) ? 0 : 1;
    }
};

std::string url_of(const std::string& source) {
    if (source.starts_with("http://") || source.starts_with("https://")) return source;
    std::string url = "file://";
    for (const unsigned char c : std::filesystem::absolute(source).string()) {
        url += c == '/' ? "/" : fmt::format("%{:02X}", c);
    }
    return url;
}

void download(const std::string& source, const Receive& receive, const FetchProgress& progress) {
    const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
    Transfer transfer{receive, progress};
    std::array<char, CURL_ERROR_SIZE> detail{};
    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(curl.get(), option, value); };
    set(CURLOPT_URL, url_of(source).c_str());
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_CONNECTTIMEOUT, patience_s);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, patience_s);
    set(CURLOPT_ERRORBUFFER, detail.data());
    set(CURLOPT_WRITEFUNCTION, &Transfer::on_bytes);
    set(CURLOPT_WRITEDATA, &transfer);
    set(CURLOPT_XFERINFOFUNCTION, &Transfer::on_progress);
    set(CURLOPT_XFERINFODATA, &transfer);
    set(CURLOPT_NOPROGRESS, 0L);
    if (const char* certificates = std::getenv("SSL_CERT_FILE")) set(CURLOPT_CAINFO, certificates);

    const CURLcode result = curl_easy_perform(curl.get());
    if (transfer.failure) std::rethrow_exception(transfer.failure);
    if (result == CURLE_ABORTED_BY_CALLBACK) throw std::runtime_error(source + ": the fetch was stopped");
    if (result != CURLE_OK) {
        throw std::runtime_error(
            fmt::format("{}: cannot fetch it: {}; --from takes a mirror's address or a downloaded file", source,
                        detail[0] != '\0' ? detail.data() : curl_easy_strerror(result)));
    }
}

/// The first `size` bytes that a raw deflate stream holds.
std::string inflated(std::string_view compressed, std::size_t size) {
    std::string bytes(size, '\0');
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(compressed.data()),
                    .avail_in = static_cast<uInt>(compressed.size()),
                    .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                    .avail_out = static_cast<uInt>(size)};
    if (inflateInit2(&stream, -MAX_WBITS) == Z_OK) {
        inflate(&stream, Z_SYNC_FLUSH);
        inflateEnd(&stream);
    }
    if (stream.avail_out != 0) throw std::runtime_error("the catalogue places a table beyond the end of its download");
    return bytes;
}

Weights tables_of(const Model& model, std::string_view archive) {
    Weights weights;
    for (const Model::Table& table : model.tables) {
        const std::size_t end = table.offset + count_of(table.shape) * bytes_per_value(table.type);
        const std::string bytes = inflated(archive.substr(model.deflate_offset), end);
        weights.tensors[table.name] = decode_tensor(bytes.substr(table.offset), table.type, table.shape);
    }
    return weights;
}

}  // namespace

void fetch(const Model& model, const std::string& source, const std::filesystem::path& destination,
           const FetchProgress& progress) {
    files::OutputFile file(destination, files::Existing::replace);
    files::Sha256 hash;
    std::string archive;
    const bool is_espdl = model.url.ends_with(".espdl");
    const auto receive = [&](std::string_view bytes) {
        hash.add(bytes);
        if (model.tables.empty() && !is_espdl) {
            file.write(bytes);
        } else {
            archive += bytes;
        }
    };
    download(source, receive, progress);
    if (const std::string found = hash.finish(); found != model.sha256) {
        throw std::runtime_error(fmt::format("{}: its SHA-256 is {}, and that of {} is {}; nothing was kept", source,
                                             found, model.name, model.sha256));
    }
    if (!model.tables.empty()) file.write(to_safetensors(tables_of(model, archive), Storage::fp32));
    if (is_espdl) file.write(espdl_to_onnx(archive));
    file.commit();
}

}  // namespace unshimmer::network
