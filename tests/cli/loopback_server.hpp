#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

namespace unshimmer::test {

/// One connection to a `LoopbackServer`.
class Client {
public:
    Client(int socket, int count) : number(count), socket_(socket) {}

    void send(std::string_view bytes) const {
        for (ssize_t sent = 0; !bytes.empty() && sent >= 0; bytes.remove_prefix(std::max<ssize_t>(sent, 0)))
            sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    }

    /// Of HTTP or RTSP, up to its empty line. Empty once the client has gone.
    std::string request() const {
        std::string text;
        for (char c = 0; !text.ends_with("\r\n\r\n"); text += c) {
            if (recv(socket_, &c, 1, 0) != 1) return {};
        }
        return text;
    }

    void stay_silent() const {
        while (!request().empty()) {
        }
    }

    const int number;  ///< from 0

private:
    int socket_;
};

/// Serves one connection at a time, on a free port of 127.0.0.1, and closes each when `serve` returns.
class LoopbackServer {
public:
    explicit LoopbackServer(std::function<void(const Client&)> serve) : serve_(std::move(serve)) {
        sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof place;
        auto* named = reinterpret_cast<sockaddr*>(&place);
        if (bind(socket_, named, size) != 0 || listen(socket_, 4) != 0 || getsockname(socket_, named, &size) != 0)
            throw std::runtime_error("cannot listen on loopback");
        host_ = "127.0.0.1:" + std::to_string(ntohs(place.sin_port));
        thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
    }

    ~LoopbackServer() {
        thread_ = {};
        close(socket_);
    }

    LoopbackServer(const LoopbackServer&) = delete;
    LoopbackServer& operator=(const LoopbackServer&) = delete;

    /// With its port.
    const std::string& host() const { return host_; }

    int connections() const { return connections_; }

private:
    void run(const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            if (pollfd wanted{socket_, POLLIN, 0}; poll(&wanted, 1, 20) <= 0) continue;
            const int client = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC);
            serve_(Client(client, connections_++));
            close(client);
        }
    }

    std::function<void(const Client&)> serve_;
    int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    std::string host_;
    std::atomic<int> connections_ = 0;
    std::jthread thread_;
};

}  // namespace unshimmer::test
