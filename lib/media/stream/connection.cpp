#include "lib/media/stream/connection.hpp"

extern "C" {
#include <libavdevice/version_major.h>
#include <libavutil/avstring.h>
}

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <thread>
#include <utility>
#include <vector>

#include "lib/files/address.hpp"
#include "lib/files/file.hpp"

namespace unshimmer::media {

namespace {

constexpr int poll_period_ms = 50;
constexpr std::chrono::milliseconds camera_period{5};
constexpr int block_bytes = 1 << 16;
constexpr auto socket_buffer_bytes = "4194304";  // a key frame comes in one burst

/// libav would study five seconds of a stream before it gave the first frame.
constexpr std::int64_t live_probe_us = 500'000, unknown_probe_us = 1'000'000;

Dictionary dictionary_of(std::initializer_list<std::pair<const char*, std::string>> entries) {
    AVDictionary* made = nullptr;
    for (const auto& [key, value] : entries) check(av_dict_set(&made, key, value.c_str(), 0), "set an option");
    return Dictionary(made);
}

/// For a function of libav that replaces its options with those that it did not use.
int with_options(Dictionary options, const auto& call) {
    AVDictionary* lent = options.release();
    const int status = call(&lent);
    options.reset(lent);
    return status;
}

std::string host_of(const std::string& address) {
    std::array<char, 256> host{};
    av_url_split(nullptr, 0, nullptr, 0, host.data(), host.size(), nullptr, nullptr, 0, address.c_str());
    return host.data();
}

/// libav would end the host's name at such a character, and send the rest of the password there.
bool has_unescaped_password(std::string_view address) {
    const std::string_view rest = address.substr(address.find("://") + 3);
    const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
    const std::size_t colon = authority.rfind(':');
    if (colon == rest.npos || rest.find('@', authority.size()) == rest.npos) return false;
    const std::string_view after = authority.substr(colon + 1);
    return after.empty() || (after.find_first_not_of("0123456789") != rest.npos && !after.ends_with(']') &&
                             after.find('@') == rest.npos);
}

/// libavdevice brings two dozen libraries with it, so only a run with a camera loads it.
const AVInputFormat* camera_format() {
    static const AVInputFormat* const format = [] {
        void* library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_NOW);
        void* register_all = library ? dlsym(library, "avdevice_register_all") : nullptr;
        if (register_all) reinterpret_cast<void (*)()>(register_all)();
        return av_find_input_format("v4l2");
    }();
    return format;
}

}  // namespace

Connection::Descriptor::~Descriptor() {
    if (number >= 0) close(number);
}

Connection::Connection(const std::string& input, const StreamOptions& options, std::stop_token stop)
    : name_(files::without_secrets(input)), timeout_(options.timeout), stop_(std::move(stop)), heard_(Clock::now()) {
    const FileWork work(name_);
    try {
        if (files::is_address(input)) {
            open_address(input, work);
        } else if (!files::is_standard_stream(input) && std::filesystem::is_character_file(input)) {
            open_camera(input, work);
        } else {
            open_pipe(input, work);
        }
        if (options.live) sender_ = *options.live ? Sender::live : Sender::recording;
        if (sender_ != Sender::recording)
            file_->max_analyze_duration = sender_ == Sender::live ? live_probe_us : unknown_probe_us;
        if (!is_camera_) probe_streams(*file_, work);
    } catch (const std::runtime_error&) {
        if (!timed_out_) throw;
    }
    if (timed_out_) work.fail(silence() + "; check that it is sending, or raise --timeout");
}

void Connection::open_pipe(const std::string& path, const FileWork& work) {
    const bool is_named = !files::is_standard_stream(path);
    sender_ = is_named ? Sender::unknown : Sender::recording;
    may_resume_ = false;
    if (!is_named) heard_.reset();
    descriptor_.number =
        is_named ? open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    if (descriptor_.number < 0) work.check(AVERROR(errno), "read it");

    const auto read = [](void* self, std::uint8_t* bytes, int size) {
        return static_cast<Connection*>(self)->read_pipe(bytes, size);
    };
    auto* buffer = static_cast<unsigned char*>(allocated(av_malloc(block_bytes)));
    pipe_bytes_.reset(allocated(avio_alloc_context(buffer, block_bytes, 0, this, read, nullptr, nullptr)));
    file_.reset(open_demuxer(*pipe_bytes_, work, interrupter()));
}

int Connection::read_pipe(std::uint8_t* bytes, int size) {
    while (!gives_up()) {
        pollfd wanted{descriptor_.number, POLLIN, 0};
        if (poll(&wanted, 1, poll_period_ms) <= 0) continue;
        heard_.reset();  // a writer may pause for as long as it likes, as the pipe tells when it has gone
        const ssize_t count = ::read(descriptor_.number, bytes, size);
        if (count >= 0) return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
        if (errno != EAGAIN && errno != EINTR) return AVERROR(errno);
    }
    return AVERROR_EXIT;
}

void Connection::open_camera(const std::string& path, const FileWork& work) {
    if (!camera_format()) work.fail("cannot read it as a camera: FFmpeg's libavdevice is missing, or has no V4L2");
    is_camera_ = true;
    AVFormatContext* file = new_context();
    file->flags |= AVFMT_FLAG_NONBLOCK;
    work.check(avformat_open_input(&file, path.c_str(), camera_format(), nullptr), "read it as a V4L2 camera");
    file_.reset(file);
}

void Connection::open_address(const std::string& typed, const FileWork& work) {
    const std::string scheme = files::scheme_of(typed), address = scheme + typed.substr(scheme.size());
    if (has_unescaped_password(address)) work.fail("write each /, ? and # in its password as %2F, %3F and %23");
    if (scheme == "rtsp" || scheme == "rtsps") return open_rtsp(address, work);
    if (scheme == "http" || scheme == "https") return open_http(address, work);
    if (scheme != "tcp" && scheme != "udp" && scheme != "srt")
        work.fail("this kind of address is not read; expected rtsp, rtsps, http, https, tcp, udp or srt");
    if (!avio_find_protocol_name(address.c_str())) {
        work.fail(
            fmt::format("this build of FFmpeg's libraries has no {0}; use one that has, or pipe the stream in "
                        "from a program that speaks {0}, with --live true",
                        scheme));
    }
    Dictionary options = dictionary_of({{"protocol_whitelist", scheme}});
    if (scheme == "udp") {
        // libav listens on every interface, whichever host is named.
        const std::string host = host_of(address);
        const bool is_loopback = host.starts_with("127.") || host == "localhost" || host == "::1";
        options = dictionary_of({{"protocol_whitelist", scheme},
                                 {"localaddr", is_loopback ? host : ""},
                                 {"buffer_size", socket_buffer_bytes},
                                 {"overrun_nonfatal", "1"}});
    }
    open_bytes(address, std::move(options), work);
    file_.reset(open_demuxer(*bytes_, work, interrupter()));
}

// libav's RTSP has no option against redirects. It opens each connection by the context's list of protocols, and asks
// `gives_up` as soon as it uses the first: there the list loses TCP, and so no second server can be reached.
void Connection::open_rtsp(const std::string& address, const FileWork& work) {
    AVFormatContext* file = new_context();
    file->protocol_whitelist = allocated(av_strdup("rtp,udp,tcp,tls"));
    first_connection_only_ = std::strstr(file->protocol_whitelist, ",tcp");
    const int status =
        with_options(dictionary_of({{"rtsp_transport", "tcp+udp"},
                                    {"rtsp_flags", "prefer_tcp"},
                                    {"buffer_size", socket_buffer_bytes},
                                    {"tls_verify", "1"}}),
                     [&](AVDictionary** options) {
                         return avformat_open_input(&file, address.c_str(), av_find_input_format("rtsp"), options);
                     });
    first_connection_only_ = nullptr;
    file_.reset(file);
    if (work.cause(status).find("not on whitelist") != std::string::npos)
        work.fail("redirects to another address, which is not opened; name that one");
    work.check(status, "open it");
}

void Connection::open_http(const std::string& address, const FileWork& work) {
    const auto timeout_us = std::chrono::duration_cast<std::chrono::microseconds>(timeout_).count();
    open_bytes(address,
               dictionary_of({{"protocol_whitelist", "http,https,tcp,tls"},
                              {"max_redirects", "0"},
                              {"http_proxy", ""},
                              {"tls_verify", "1"},
                              {"rw_timeout", std::to_string(timeout_us)}}),
               work);
    const std::string_view format = format_of(*bytes_, work).name;
    const bool has_length = avio_size(bytes_.get()) > 0;
    ends_by_closing_ = !has_length;
    if (format != "mpjpeg") sender_ = has_length ? Sender::recording : Sender::unknown;
    if (sender_ == Sender::recording) {
        may_resume_ = false;
        heard_.reset();  // its index may lie far in; `rw_timeout` still ends a silence
        if (format.starts_with("mov,") && !(bytes_->seekable & AVIO_SEEKABLE_NORMAL)) download(work);
    }
    file_.reset(open_demuxer(*bytes_, work, interrupter()));
}

/// An MP4 file cannot be read without seeking. If its server cannot seek, it is read from a copy that has no name.
void Connection::download(const FileWork& work) {
    const auto require = [&](bool succeeded) { work.check(succeeded ? 0 : AVERROR(errno), "keep a temporary copy"); };
    std::string name = std::filesystem::temp_directory_path() / "unshimmer-XXXXXX";
    descriptor_.number = mkostemp(name.data(), O_CLOEXEC);
    require(descriptor_.number >= 0 && unlink(name.c_str()) == 0);
    std::vector<unsigned char> block(block_bytes);
    for (int count = 0; (count = avio_read(bytes_.get(), block.data(), block_bytes)) != AVERROR_EOF;) {
        work.check(count, "read it");
        errno = ENOSPC;  // which a short write does not say
        require(write(descriptor_.number, block.data(), count) == count);
    }
    require(lseek(descriptor_.number, 0, SEEK_SET) == 0);
    open_bytes("fd:", dictionary_of({{"fd", std::to_string(descriptor_.number)}}), work);
}

void Connection::open_bytes(const std::string& address, Dictionary options, const FileWork& work) {
    bytes_.reset();
    AVIOContext* opened = nullptr;
    const AVIOInterruptCB interrupt = interrupter();
    const int status = with_options(std::move(options), [&](AVDictionary** lent) {
        return avio_open2(&opened, address.c_str(), AVIO_FLAG_READ, &interrupt, lent);
    });
    bytes_.reset(opened);
    // That is all that libav says of a redirect.
    if (status == AVERROR(EIO) && !work.has_logged() && address.starts_with("http"))
        work.fail(
            "redirects to another address, which is not opened, or gave no proper answer; name the stream itself");
    work.check(status, "open it");
}

AVFormatContext* Connection::new_context() {
    AVFormatContext* file = allocated(avformat_alloc_context());
    file->interrupt_callback = interrupter();
    return file;
}

AVIOInterruptCB Connection::interrupter() {
    return {[](void* self) -> int { return static_cast<Connection*>(self)->gives_up(); }, this};
}

bool Connection::gives_up() {
    if (first_connection_only_) *std::exchange(first_connection_only_, nullptr) = '\0';
    timed_out_ |= heard_ && Clock::now() - *heard_ > timeout_;
    return timed_out_ || stop_.stop_requested();
}

void Connection::heard_video() {
    if (heard_) heard_ = Clock::now();
}

std::string Connection::silence() const { return fmt::format("sent no video for {:g} s", timeout_.count()); }

bool Connection::read(AVPacket& packet, const Warn& fault) {
    const Warn unless_closed = [&](const std::string& cause) {
        if (!was_closed()) fault(cause);
    };
    if (!gives_up() && (is_camera_ ? read_camera(packet) : read_packet(*file_, name_, packet, unless_closed))) {
        bytes_in_packets_ = packet.pos + packet.size;
        return true;
    }
    if (ends_inside_frame(*file_, bytes_in_packets_)) fault("the file ends inside a frame");
    if (timed_out_) {
        failure_ = silence();
    } else if (file_->pb && file_->pb->error < 0 && !was_closed()) {
        failure_ = FileWork(name_).cause(file_->pb->error);
    }
    return false;
}

/// To libav it is an error that a web server which stated no length ends its answer by closing the connection.
bool Connection::was_closed() const { return ends_by_closing_ && bytes_->error == AVERROR(EIO); }

bool Connection::read_camera(AVPacket& packet) {
    const FileWork work(name_);
    const PacketPtr lent = new_packet();
    int status = 0;
    while ((status = av_read_frame(file_.get(), lent.get())) == AVERROR(EAGAIN) && !gives_up())
        std::this_thread::sleep_for(camera_period);
    if (status < 0) {
        failure_ = work.cause(status);
        return false;
    }
    // The bytes are the driver's, which has few buffers and takes them away when it is closed.
    check(av_packet_ref(&packet, lent.get()), "copy a frame");
    check(av_packet_make_writable(&packet), "copy a frame");
    return true;
}

}  // namespace unshimmer::media
