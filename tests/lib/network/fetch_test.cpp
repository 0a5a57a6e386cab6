#include "lib/network/store/fetch.hpp"

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "lib/files/sha256.hpp"
#include "lib/network/weights.hpp"
#include "tests/support/files.hpp"
#include "tests/support/full_disk.hpp"

namespace unshimmer::network {
namespace {

using testing::HasSubstr;

/// Answers each request on a free loopback port with the next of some raw HTTP responses.
class Server {
public:
    explicit Server(std::vector<std::string> responses) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&address), size), 0);
        EXPECT_EQ(listen(socket_, 1), 0);
        getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size);
        url = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port)) + "/model";
        thread_ = std::thread([this, responses = std::move(responses)] {
            for (const std::string& response : responses) {
                const int client = accept(socket_, nullptr, nullptr);
                std::array<char, 4096> request{};
                recv(client, request.data(), request.size(), 0);
                send(client, response.data(), response.size(), MSG_NOSIGNAL);
                close(client);
            }
        });
    }
    ~Server() {
        shutdown(socket_, SHUT_RDWR);
        thread_.join();
        close(socket_);
    }

    std::string url;

private:
    int socket_;
    std::thread thread_;
};

/// The shipped calibration, and every gallery that `mbf` has made, rest on this hash.
TEST(Espdl, TheMakersFileBecomesTheSameModelInEveryRelease) {
    const char* download = std::getenv("UNSHIMMER_MBF");
    if (!download) GTEST_SKIP() << "UNSHIMMER_MBF does not name Espressif's file";
    const test::TemporaryFolder folder;
    const std::vector<Model> models = read_catalogue();
    fetch(*std::ranges::find(models, "mbf", &Model::name), download, folder / "mbf.onnx", [](auto...) { return true; });
    EXPECT_EQ(files::sha256_of_file(folder / "mbf.onnx"),
              "7ffd7c46d5ccf14cab5821e875709049b88145043f57375bf4ea68ee96bdf523");
}

class Fetch : public testing::Test {
protected:
    Fetch() { setenv("no_proxy", "127.0.0.1", 1); }

    static std::string response(const std::string& status, const std::string& body) {
        return "HTTP/1.1 " + status + "\r\nConnection: close\r\nContent-Length: " + std::to_string(body.size()) +
               "\r\n\r\n" + body;
    }

    void expect_failure(const std::string& source, const std::string& cause, bool go_on = true) {
        EXPECT_THAT([&] { fetch(model, source, target / "m.onnx", [=](auto, auto) { return go_on; }); },
                    testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
        EXPECT_TRUE(std::filesystem::is_empty(target.path()));
    }

    const std::string bytes = std::string(100'000, 'w');
    Model model{.name = "toy", .sha256 = files::sha256(bytes)};
    test::TemporaryFolder sources, target;
};

TEST(Sha256, GivesTheStandardsExample) {
    const test::TemporaryFolder folder;
    EXPECT_EQ(files::sha256_of_file(folder.write("a", "abc")),
              "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    EXPECT_THROW(files::sha256_of_file(folder / "none"), std::runtime_error);
}

TEST_F(Fetch, FollowsARedirectAndReportsProgress) {
    const Server server({response("302 Found\r\nLocation: /elsewhere", ""), response("200 OK", bytes)});
    std::pair<std::int64_t, std::int64_t> last;
    fetch(model, server.url, target / "new/m.onnx", [&](auto done, auto total) {
        last = {done, total};
        return true;
    });
    EXPECT_EQ(test::read_file(target / "new/m.onnx"), bytes);
    EXPECT_THAT(last, testing::Pair(100'000, 100'000));
}

TEST_F(Fetch, LeavesNothingAfterAnyFailure) {
    expect_failure(Server({response("404 Not Found", "no")}).url, "404");
    expect_failure(Server({response("200 OK", bytes).substr(0, 5000)}).url, "cannot fetch it");
    expect_failure(Server({response("200 OK", bytes + "!")}).url, model.sha256);
    expect_failure(Server({response("200 OK", bytes)}).url, "stopped", false);
    expect_failure(sources / "none", "cannot fetch it");
    const std::string file = sources.write("m", bytes);
    const test::FullDisk full(1000);
    expect_failure(file, "cannot write it");
}

TEST_F(Fetch, KeepsTheOldFileIfTheNewOneIsWrong) {
    const auto destination = target.write("m.onnx", "old");
    EXPECT_THROW(fetch(model, sources.write("m", "wrong"), destination, [](auto, auto) { return true; }),
                 std::runtime_error);
    EXPECT_EQ(test::read_file(destination), "old");
}

TEST_F(Fetch, TakesTensorsByNameFromNumPyAndPyTorchFilesAloneOrInAPackage) {
    sources.write("make.py", R"(
import numpy, pickle, struct, tarfile
numpy.savez("t.npz", other=numpy.ones(3), row=numpy.array([[1.5, -2]]))
def strings(*words):
    return b"\x80\x02ctorch\nFloatStorage\nq." + b"".join(b"U" + bytes([len(w)]) + w + b"K." for w in words) + b"."
with open("t.pth", "wb") as out:
    out.write(pickle.dumps(119547037146038801333356, 2) + pickle.dumps(1001, 2) + strings(b"sizes"))
    out.write(strings(b"row", b"storage", b"22", b"other", b"11") + strings(b"11", b"22"))
    out.write(struct.pack("<qfq2f", 1, 9, 2, 1.5, -2))
with tarfile.open("\u00e9 100%?#.tar.gz", "w:gz") as package:
    for name in ("t.npz", "t.pth"):
        package.add(name, "package/" + name)
)");
    const std::string command = "cd '" + sources.path().string() + "' && " PYTHON " make.py";
    ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
    for (const std::string name : {"t.pth", "t.npz"}) {
        model = {.url = "https://example.invalid/" + name,
                 .sha256 = files::sha256_of_file(sources / name),
                 .tensors = {{"ours", "row"}}};
        for (const std::string& source : {name, std::string("é 100%?#.tar.gz")}) {
            fetch(model, sources / source, target / "t", [](auto, auto) { return true; });
            EXPECT_THAT(read_safetensors(target / "t").at("ours").values(), testing::ElementsAre(1.5, -2)) << source;
        }
    }
}

}  // namespace
}  // namespace unshimmer::network
