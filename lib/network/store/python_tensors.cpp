#include "lib/network/store/python_tensors.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "lib/files/archive.hpp"
#include "lib/network/weights.hpp"

namespace unshimmer::network {
namespace {

std::string_view take(std::string_view& bytes, std::size_t count) {
    const std::string_view taken = bytes.substr(0, count);
    bytes = bytes.substr(count);
    return taken;
}

std::size_t take_number(std::string_view& bytes, std::size_t size) {
    std::size_t number = 0;
    std::memcpy(&number, take(bytes, size).data(), size);
    return number;
}

/// The strings of the next pickle, in order. Python's `pickletools` lists the operations.
std::vector<std::string_view> take_pickle(std::string_view& bytes) {
    std::vector<std::string_view> strings;
    for (char operation = 0; operation != '.';) {
        operation = take(bytes, 1)[0];
        if (operation == 'U') strings.push_back(take(bytes, take_number(bytes, 1)));
        if (operation == 'c') take(bytes, bytes.find('\n', bytes.find('\n') + 1) + 1);
        if (operation == '\x8a') take(bytes, take_number(bytes, 1));
        if (operation == 'M') take(bytes, 2);
        if (std::strchr("\x80Khq", operation)) take(bytes, 1);
    }
    return strings;
}

}  // namespace

Tensor npz_tensor(std::string_view file, const std::string& name) {
    const std::string array = files::unpack(file, [](auto&) { return true; }).at(name + ".npy");
    const std::size_t values = array.find('\n', array.find('}')) + 1;
    const int count = static_cast<int>((array.size() - values) / sizeof(double));
    const int rows = std::stoi(array.substr(array.find('(') + 1));
    return decode_tensor(array.substr(values), "F64",
                         rows == 1 || rows == count ? Shape{count} : Shape{rows, count / rows});
}

// The fourth pickle has each tensor's name and then its key. The fifth lists the keys, in the order of the values.
Tensor pth_tensor(std::string_view file, const std::string& name) {
    for (int header = 0; header < 3; ++header) take_pickle(file);
    const std::vector<std::string_view> words = take_pickle(file), keys = take_pickle(file);
    const auto own = std::find_first_of(std::ranges::find(words, name), words.end(), keys.begin(), keys.end());
    for (const std::string_view key : keys) {
        const std::size_t count = take_number(file, 8);
        const std::string_view values = take(file, count * sizeof(float));
        if (own != words.end() && key == *own) return decode_tensor(values, "F32", {static_cast<int>(count)});
    }
    throw std::runtime_error("the download has no tensor `" + name + "`");
}

}  // namespace unshimmer::network
