// Build tool: `convert_dlib DAT SAFETENSORS` rewrites dlib's recogniser as the tensors that `dlib_graph` names.

#include <fmt/format.h>

#include <stdexcept>

#include "lib/files/file.hpp"
#include "lib/recognise/describe/dlib_file.hpp"

int main(int count, char** arguments) {
    using namespace unshimmer;
    try {
        if (count != 3) throw std::runtime_error("usage: convert_dlib DAT SAFETENSORS");
        const network::Weights weights = recognise::read_dlib(arguments[1]);
        files::write_file(arguments[2], to_safetensors(weights, network::Storage::fp32), files::Existing::replace);
    } catch (const std::exception& error) {
        fmt::print(stderr, "convert_dlib: {}\n", error.what());
        return 1;
    }
}
