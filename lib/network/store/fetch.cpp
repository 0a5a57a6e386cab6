#include "lib/network/store/fetch.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <memory>
#include <stdexcept>

#include "lib/files/archive.hpp"
#include "lib/files/file.hpp"
#include "lib/files/sha256.hpp"
#include "lib/network/store/espdl.hpp"
#include "lib/network/store/python_tensors.hpp"
#include "lib/network/weights.hpp"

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

/// The model's own file out of an archive that holds it, such as its maker's Python package; or else the same bytes.
std::string unpacked(const Model& model, std::string bytes) {
    const auto has_its_name = [&](const std::filesystem::path& path) {
        return path.filename() == std::filesystem::path(model.url).filename();
    };
    for (const auto& [path, file] : files::unpack(bytes, has_its_name)) {
        if (files::sha256(file) == model.sha256) return file;
    }
    return bytes;
}

std::string converted(const Model& model, std::string_view bytes) {
    if (model.tensors.empty()) return espdl_to_onnx(bytes);
    const auto read = model.url.ends_with(".npz") ? npz_tensor : pth_tensor;
    Weights weights;
    for (const auto& [ours, theirs] : model.tensors) weights.tensors[ours] = read(bytes, theirs);
    return to_safetensors(weights, Storage::fp32);
}

}  // namespace

void fetch(const Model& model, const std::string& source, const std::filesystem::path& destination,
           const FetchProgress& progress) {
    files::OutputFile file(destination, files::Existing::replace);
    const auto check = [&](const std::string& found) {
        if (found == model.sha256) return;
        throw std::runtime_error(fmt::format("{}: its SHA-256 is {}, and that of {} is {}; nothing was kept", source,
                                             found, model.name, model.sha256));
    };
    if (model.tensors.empty() && !model.url.ends_with(".espdl")) {
        files::Sha256 hash;
        download(
            source,
            [&](std::string_view piece) {
                hash.add(piece);
                file.write(piece);
            },
            progress);
        check(hash.finish());
    } else {
        std::string bytes;
        download(source, [&](std::string_view piece) { bytes += piece; }, progress);
        bytes = unpacked(model, std::move(bytes));
        check(files::sha256(bytes));
        file.write(converted(model, bytes));
    }
    file.commit();
}

}  // namespace unshimmer::network
