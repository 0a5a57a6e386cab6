#include "python/values.hpp"

#include <algorithm>
#include <cmath>

namespace unshimmer::python {
namespace {

/// In the order of US_U8 and the rest.
constexpr std::array elements{nb::dtype<std::uint8_t>(),  nb::dtype<std::int8_t>(),
                              nb::dtype<std::uint16_t>(), nb::dtype<std::int16_t>(),
                              nb::dtype<std::int32_t>(),  nb::dtype<float>(),
                              nb::dtype<double>(),        nb::dlpack::dtype{nb::dtype<float>().code, 16, 1}};

nb::object checked(PyObject* made) {
    if (made == nullptr) throw nb::python_error();
    return nb::steal(made);
}

nb::object to_str(const std::string& text) {
    return checked(PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text)));
}

nb::object to_number(double number) {
    if (!std::isfinite(number)) return nb::none();
    const bool whole = std::trunc(number) == number && std::abs(number) <= 0x1p53;
    return checked(whole ? PyLong_FromDouble(number) : PyFloat_FromDouble(number));
}

nb::object to_array(const Value& value, nb::handle lender) {
    const us_tensor tensor = value.map();
    const std::vector<std::size_t> shape(tensor.shape, tensor.shape + tensor.rank);
    const nb::capsule keeper(new Value(value), [](void* kept) noexcept { delete static_cast<Value*>(kept); });
    return nb::cast(nb::ndarray<nb::numpy, nb::ro>(
        tensor.data, shape.size(), shape.data(), nb::make_tuple(keeper, lender), nullptr, elements.at(tensor.element)));
}

}  // namespace

std::string to_text(const nb::str& text) {
    const auto bytes = nb::borrow<nb::bytes>(checked(PyUnicode_EncodeFSDefault(text.ptr())));
    std::string encoded(bytes.c_str(), bytes.size());
    if (encoded.find('\0') != std::string::npos) throw nb::value_error("a name or a path has a null character");
    return encoded;
}

Value to_setting(nb::handle object) {
    if (nb::isinstance<nb::bool_>(object)) return nb::cast<bool>(object);
    if (nb::isinstance<nb::str>(object)) return to_text(nb::borrow<nb::str>(object));
    std::vector<Value> items;
    for (const nb::handle item : nb::cast<nb::list>(object)) items.push_back(to_setting(item));
    return items;
}

Value to_tensor(const Pixels& pixels, bool borrow) {
    const auto element = std::ranges::find(elements, pixels.dtype());
    if (element == elements.end()) throw nb::type_error("a tensor cannot have elements of this type");
    us_tensor tensor{sizeof tensor, static_cast<int>(element - elements.begin()), US_HOST, 3, {}, pixels.data()};
    std::copy_n(pixels.shape_ptr(), 3, tensor.shape);
    if (borrow) return Value::adopt(host().make_tensor(&tensor, nullptr, nullptr));

    using Bytes = std::vector<char>;
    const auto* first = static_cast<const char*>(pixels.data());
    auto* const copy = new Bytes(first, first + pixels.nbytes());
    tensor.data = copy->data();
    return Value::adopt(host().make_tensor(&tensor, copy, [](void* owned) { delete static_cast<Bytes*>(owned); }));
}

nb::object to_python(const Value& value, nb::handle lender) {
    switch (value.kind()) {
        case Kind::boolean:
            return nb::bool_(value.as<bool>());
        case Kind::number:
            return to_number(value.as<double>());
        case Kind::text:
            return to_str(value.as<std::string>());
        case Kind::tensor:
            return to_array(value, lender);
        case Kind::list: {
            nb::list list;
            for (const Value& item : value.items()) list.append(to_python(item, lender));
            return list;
        }
        case Kind::record: {
            nb::dict record;
            for (const auto& [key, item] : value.fields()) record[to_str(key)] = to_python(item, lender);
            return record;
        }
        default:
            return nb::none();
    }
}

}  // namespace unshimmer::python
