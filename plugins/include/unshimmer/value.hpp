#pragma once

#include <unshimmer/abi.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace cv {
class Mat;
}

namespace unshimmer {

/// The host's table. UNSHIMMER_PLUGIN defines this in a plugin, and the engine does in a program.
__attribute__((visibility("hidden"))) const us_host& host();

enum class Kind { nothing, boolean, number, text, tensor, list, record, opaque };

inline std::string kind_name(Kind kind) {
    constexpr std::array names{"nothing",  "true or false", "a number", "text",
                               "a tensor", "a list",        "a record", "an opaque object"};
    return names.at(static_cast<std::size_t>(kind));
}

/// Specialise this with `static Value to_value(const T&)` and `static T from_value(const Value&)` to pass a type of
/// your own. Numbers, strings, vectors, arrays and optionals are here, and OpenCV's types in <unshimmer/opencv.hpp>.
template <class T>
struct Converter;

struct Field;

/// What an edge carries: immutable, cheap to copy, and safe to share between threads. The default is nothing.
/// Reading one as the wrong kind throws.
class Value {
public:
    Value() = default;

    template <class T>
        requires requires { &Converter<T>::to_value; }
    Value(const T& from) : Value(Converter<T>::to_value(from)) {}
    Value(std::string_view text) : Value(adopt(host().make_text(text.data(), text.size()))) {}
    Value(const char* text) : Value(std::string_view(text)) {}

    Value(const Value& other) noexcept : handle_(other.handle_) {
        if (handle_) host().retain(handle_);
    }
    Value(Value&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
    Value& operator=(Value other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Value() {
        if (handle_) host().release(handle_);
    }

    static Value list(std::span<const Value> items) { return adopt(host().make_list(handles(items), items.size())); }
    static Value list(std::initializer_list<Value> items = {}) { return list(std::span(items.begin(), items.end())); }

    static Value record(std::span<const Field> fields);
    static Value record(std::initializer_list<Field> fields = {});

    /// An object that only code which knows `type`, a name such as "acme.mesh", can read.
    template <class T>
    static Value opaque(const char* type, std::shared_ptr<T> object) {
        return adopt(host().make_opaque(type, new Shared(std::move(object)),
                                        [](void* owner) { delete static_cast<Shared*>(owner); }));
    }

    Kind kind() const { return static_cast<Kind>(host().kind(handle_)); }
    bool is_nothing() const { return handle_ == nullptr; }

    template <class T>
    T as() const {
        return Converter<T>::from_value(*this);
    }

    /// Null unless this is an opaque object of that type.
    template <class T>
    std::shared_ptr<const T> as_opaque(const char* type) const {
        const auto* owner = static_cast<const Shared*>(host().opaque(handle_, type));
        return owner ? std::static_pointer_cast<const T>(*owner) : nullptr;
    }

    /// How many items or fields it has; 0 for nothing.
    std::size_t size() const { return host().length(handle_); }
    Value at(std::size_t index) const { return borrow(host().item(handle_, index)); }

    /// An item of a list that must be there.
    template <class T>
    T get_at(std::size_t index) const {
        return convert<T>(host().item(handle_, index));
    }

    /// A list's items; none for nothing.
    std::vector<Value> items() const {
        if (handle_) expect(Kind::list);
        std::vector<Value> all(size());
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = at(i);
        return all;
    }

    /// A record's fields, in the order in which they were added; none for nothing.
    std::vector<Field> fields() const;

    /// A record's field, or nothing.
    Value operator[](const std::string& key) const { return borrow(host().field(handle_, key.c_str())); }
    bool has(const std::string& key) const { return host().field(handle_, key.c_str()) != nullptr; }

    /// A field that must be there.
    template <class T>
    T get(const std::string& key) const {
        try {
            return convert<T>(host().field(handle_, key.c_str()));
        } catch (const std::invalid_argument& error) {
            throw std::invalid_argument("`" + key + "`: " + error.what());
        }
    }

    template <class T>
    T get_or(const std::string& key, T fallback) const {
        return has(key) ? get<T>(key) : std::move(fallback);
    }

    /// A picture that shares this value's pixels, so never write to it. Needs <unshimmer/opencv.hpp>.
    template <class Mat = cv::Mat>
    Mat image(const std::string& key = "image") const {
        return get<Mat>(key);
    }

    /// A tensor's element and shape, with no data. It stays where it is.
    us_tensor layout() const {
        expect(Kind::tensor);
        us_tensor view{sizeof view, 0, 0, 0, {}, nullptr};
        host().layout(handle_, &view);
        return view;
    }

    /// A tensor on the host, for as long as this value lasts. For a device node, see Call::map.
    us_tensor map(int device = US_HOST, void* stream = nullptr) const {
        us_tensor view = layout();
        if (host().map(handle_, device, stream, &view) != US_OK) throw std::runtime_error(host().failure());
        return view;
    }

    /// A copy of this record with those fields set. Setting one to nothing removes it.
    Value with(std::span<const Field> fields) const;
    Value with(std::initializer_list<Field> fields) const;
    Value with(std::string key, Value value) const;

    void expect(Kind wanted) const {
        if (kind() != wanted)
            throw std::invalid_argument("expected " + kind_name(wanted) + ", got " + kind_name(kind()));
    }

    us_value* handle() const { return handle_; }

    /// A value is only its handle, so an array of them crosses the boundary as it is.
    static us_value* const* handles(std::span<const Value> values) {
        static_assert(std::is_standard_layout_v<Value> && sizeof(Value) == sizeof(us_value*));
        return reinterpret_cast<us_value* const*>(values.data());
    }

    /// Gives up its reference, which the caller must release.
    [[nodiscard]] us_value* detach() { return std::exchange(handle_, nullptr); }

    /// Takes over the reference that a `make_` function returned.
    static Value adopt(us_value* made) {
        if (!made) throw std::bad_alloc();
        Value value;
        value.handle_ = made;
        return value;
    }

    static Value borrow(us_value* handle) {
        if (!handle) return {};
        host().retain(handle);
        return adopt(handle);
    }

private:
    using Shared = std::shared_ptr<const void>;

    /// Reads a part of a value, which the whole keeps alive, without counting a reference to it.
    template <class T>
    static T convert(us_value* part);

    us_value* handle_ = nullptr;
};

struct Field {
    std::string key;
    Value value;
};

/// Records, named for what they stand for.
using Face = Value;
using Frame = Value;

template <class T>
T Value::convert(us_value* part) {
    struct Loan {
        Value value;
        ~Loan() { value.handle_ = nullptr; }
    } loan;
    loan.value.handle_ = part;
    return loan.value.template as<T>();
}

inline Value Value::with(std::span<const Field> fields) const {
    if (handle_) expect(Kind::record);
    const auto make = [&](auto keys, auto values) {
        for (std::size_t i = 0; i < fields.size(); ++i) {
            keys[i] = fields[i].key.c_str();
            values[i] = fields[i].value.handle_;
        }
        return adopt(host().make_record(handle_, keys.data(), values.data(), fields.size()));
    };
    constexpr std::size_t few = 8;
    return fields.size() <= few ? make(std::array<const char*, few>(), std::array<us_value*, few>())
                                : make(std::vector<const char*>(fields.size()), std::vector<us_value*>(fields.size()));
}

inline Value Value::with(std::initializer_list<Field> fields) const {
    return with(std::span(fields.begin(), fields.end()));
}

inline Value Value::with(std::string key, Value value) const { return with({Field{std::move(key), std::move(value)}}); }
inline Value Value::record(std::span<const Field> fields) { return Value().with(fields); }
inline Value Value::record(std::initializer_list<Field> fields) { return Value().with(fields); }

inline std::vector<Field> Value::fields() const {
    if (handle_) expect(Kind::record);
    std::vector<Field> all(size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = {host().key(handle_, i), at(i)};
    return all;
}

template <>
struct Converter<Value> {
    static Value from_value(const Value& value) { return value; }
};

template <class T>
    requires std::is_arithmetic_v<T>
struct Converter<T> {
    static constexpr bool boolean = std::same_as<T, bool>;

    static Value to_value(T from) {
        return Value::adopt(boolean ? host().make_boolean(from != T{}) : host().make_number(static_cast<double>(from)));
    }
    static T from_value(const Value& value) {
        value.expect(boolean ? Kind::boolean : Kind::number);
        return static_cast<T>(host().number(value.handle()));
    }
};

template <>
struct Converter<std::string> {
    static Value to_value(const std::string& text) { return std::string_view(text); }
    static std::string from_value(const Value& value) {
        value.expect(Kind::text);
        return {host().text(value.handle()), value.size()};
    }
};

template <class T>
struct Converter<std::optional<T>> {
    static Value to_value(const std::optional<T>& from) { return from ? Value(*from) : Value(); }
    static std::optional<T> from_value(const Value& value) {
        return value.is_nothing() ? std::nullopt : std::optional<T>(value.as<T>());
    }
};

template <class T>
struct Converter<std::vector<T>> {
    static Value to_value(const std::vector<T>& from) {
        return Value::list(std::vector<Value>(from.begin(), from.end()));
    }
    static std::vector<T> from_value(const Value& value) {
        value.expect(Kind::list);
        std::vector<T> items(value.size());
        for (std::size_t i = 0; i < items.size(); ++i) items[i] = value.get_at<T>(i);
        return items;
    }
};

template <class T, std::size_t N>
struct Converter<std::array<T, N>> {
    static Value to_value(const std::array<T, N>& from) { return std::vector<Value>(from.begin(), from.end()); }
    static std::array<T, N> from_value(const Value& value) {
        value.expect(Kind::list);
        if (value.size() != N) {
            throw std::invalid_argument("expected " + std::to_string(N) + " items, got " +
                                        std::to_string(value.size()));
        }
        std::array<T, N> items;
        for (std::size_t i = 0; i < N; ++i) items[i] = value.get_at<T>(i);
        return items;
    }
};

/// A face with any other `status` passes through every later node unchanged.
inline bool is_ok(const Face& face) { return face.get_or<std::string>("status", "ok") == "ok"; }

/// Whether a face stands for its whole track, and not for one frame.
inline bool is_still(const Face& face) { return face.get_or("still", false); }

/// Whether a generative model has touched a face or a frame.
inline bool is_generated(const Value& face_or_frame) { return face_or_frame.get_or("generated", false); }

namespace detail {

/// If this is set, each of a plugin's hooks runs while what it returns lives. That suits a library's per-thread
/// settings.
__attribute__((visibility("hidden"))) inline std::shared_ptr<void> (*enter_hook)() = nullptr;

}  // namespace detail
}  // namespace unshimmer
