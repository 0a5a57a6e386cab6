#pragma once

#include <stop_token>
#include <string>

#include "lib/media/stream/options.hpp"
#include "lib/media/video/demuxer.hpp"

namespace unshimmer::media {

/// One opening of an address, a camera, a named pipe or "-". It opens nothing else: no redirect is followed, and a
/// playlist is refused. Every wait ends soon after `stop` is requested, and no message holds a secret of the address.
class Connection {
public:
    /// Throws if it cannot be opened, or does not answer in time.
    Connection(const std::string& input, const StreamOptions& options, std::stop_token stop);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    const std::filesystem::path& name() const { return name_; }
    AVFormatContext& file() const { return *file_; }
    Sender sender() const { return sender_; }

    /// Whether opening it again could bring more, and not the same again.
    bool may_resume() const { return may_resume_; }

    /// False at its end. `fault` hears of what was wrong on the way.
    bool read(AVPacket& packet, const Warn& fault);

    /// Starts the time limit again.
    void heard_video();

    /// After its end: why it broke off, or nothing if the sender closed it.
    const std::string& failure() const { return failure_; }

private:
    struct Descriptor {
        int number = -1;
        ~Descriptor();
    };

    void open_pipe(const std::string& path, const FileWork& work);
    void open_camera(const std::string& path, const FileWork& work);
    void open_address(const std::string& address, const FileWork& work);
    void open_rtsp(const std::string& address, const FileWork& work);
    void open_http(const std::string& address, const FileWork& work);
    void download(const FileWork& work);
    void open_bytes(const std::string& address, Dictionary options, const FileWork& work);
    AVFormatContext* new_context();

    int read_pipe(std::uint8_t* bytes, int size);
    bool read_camera(AVPacket& packet);
    bool was_closed() const;
    bool gives_up();
    AVIOInterruptCB interrupter();
    std::string silence() const;

    std::filesystem::path name_;
    Seconds timeout_;
    std::stop_token stop_;
    std::optional<Clock::time_point> heard_;  ///< nothing where silence is no fault
    bool timed_out_ = false;
    Sender sender_ = Sender::live;
    bool may_resume_ = true;
    bool is_camera_ = false;
    bool ends_by_closing_ = false;
    char* first_connection_only_ = nullptr;  ///< the end of RTSP's list of protocols, which is cut off once it is used
    std::int64_t bytes_in_packets_ = 0;
    std::string failure_;

    Descriptor descriptor_;  ///< of a pipe, or of a download
    CustomIoPtr pipe_bytes_;
    std::unique_ptr<AVIOContext, Freer<avio_closep>> bytes_;
    std::unique_ptr<AVFormatContext, Freer<avformat_close_input>> file_;
};

}  // namespace unshimmer::media
