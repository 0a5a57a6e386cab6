#pragma once

// Parameters and ports. As members of a node's struct, they are its whole declaration.

#include <cstdint>
#include <deque>
#include <unshimmer/value.hpp>

namespace unshimmer {

namespace detail {

/// Collects the members of the node that this thread is constructing, in order.
struct Declaration {
    static inline thread_local Declaration* current = nullptr;

    us_call* call = nullptr;  ///< gives the parameters their values; null while a node is only being described
    std::deque<us_param> params;
    std::deque<us_port> inputs, outputs;
    std::deque<std::string> words;
    std::vector<Value> defaults;

    static Declaration& get() {
        if (!current) throw std::logic_error("only the engine constructs a node: test it with a Harness");
        return *current;
    }

    const char* keep(std::string text) { return words.emplace_back(std::move(text)).c_str(); }
};

template <class Tag>
struct Words {
    std::string text;
};

template <class Tag>
Words<Tag> join(std::initializer_list<std::string_view> words) {
    std::string text;
    for (const std::string_view word : words) text.append(text.empty() ? "" : " ").append(word);
    return {text};
}

template <class T>
inline constexpr int param_type = std::same_as<T, bool>          ? US_PARAM_BOOLEAN
                                  : std::integral<T>             ? US_PARAM_INTEGER
                                  : std::floating_point<T>       ? US_PARAM_NUMBER
                                  : std::same_as<T, std::string> ? US_PARAM_TEXT
                                                                 : US_PARAM_ANY;
template <class T>
inline constexpr int param_type<std::optional<T>> = param_type<T>;

}  // namespace detail

using Needs = detail::Words<struct NeedsTag>;
using Adds = detail::Words<struct AddsTag>;
using Choices = detail::Words<struct ChoicesTag>;

/// The fields that an input's record, or each record of its list, must have.
Needs needs(const auto&... fields) { return detail::join<NeedsTag>({fields...}); }

/// The fields that an output has besides those of the node's first input of the same type.
Adds adds(const auto&... fields) { return detail::join<AddsTag>({fields...}); }

Choices one_of(const auto&... choices) { return detail::join<ChoicesTag>({choices...}); }

/// In place of a parameter's default.
inline constexpr struct Required {
} required;

/// Marks a parameter that names a file or folder. A report hashes it, and a replay sends what is written elsewhere.
enum FileUse { no_file = US_NO_FILE, reads = US_READS, writes = US_WRITES };

struct Range {
    double min, max;
};

/// A parameter, checked by the engine before the node exists. T is bool, an integer, double, std::string, an optional
/// of one of those, or Value for anything at all.
template <class T>
class Param {
public:
    struct Default {
        template <std::convertible_to<T> From>
        Default(From from) : value(T(from)) {}
        Default(Required) : needed(true) {}

        Value value;
        bool needed = false;
    };

    Param(const char* name, const Default& fallback, const char* help, FileUse use = no_file) {
        declare(name, fallback, help).file_use = use;
    }

    Param(const char* name, const Default& fallback, Range range, const char* help, const char* unit = nullptr) {
        us_param& param = declare(name, fallback, help);
        param.bounded = 1;
        param.min = range.min;
        param.max = range.max;
        param.unit = unit;
    }

    Param(const char* name, const Default& fallback, const Choices& choices, const char* help) {
        declare(name, fallback, help).choices = detail::Declaration::get().keep(choices.text);
    }

    operator const T&() const { return value_; }
    const T& operator*() const { return value_; }
    const T* operator->() const { return &value_; }

private:
    us_param& declare(const char* name, const Default& fallback, const char* help) {
        auto& node = detail::Declaration::get();
        if (node.call) value_ = Value::borrow(host().param(node.call, node.params.size())).template as<T>();
        node.defaults.push_back(fallback.value);
        return node.params.emplace_back(us_param{sizeof(us_param), detail::param_type<T>, name, help, nullptr, nullptr,
                                                 fallback.value.handle(), fallback.needed, 0, 0, 0, US_NO_FILE});
    }

    T value_{};
};

class Input {
public:
    enum Use {
        plain,
        optional,  ///< the node runs even if this is not connected or has nothing
        mapped     ///< `process` runs for each item of this list, and every output is gathered into a list
    };

    Input(const char* name, const char* type, const Needs& fields = {}, Use use = plain) {
        auto& node = detail::Declaration::get();
        index_ = node.inputs.size();
        node.inputs.push_back({sizeof(us_port), use == optional, name, type, node.keep(fields.text), use == mapped});
    }

    std::uint32_t index() const { return index_; }

private:
    std::uint32_t index_;
};

class Output {
public:
    Output(const char* name, const char* type, const Adds& fields = {}) {
        auto& node = detail::Declaration::get();
        index_ = node.outputs.size();
        node.outputs.push_back({sizeof(us_port), 0, name, type, node.keep(fields.text), 0});
    }

    std::uint32_t index() const { return index_; }

private:
    std::uint32_t index_;
};

/// The input and the output `faces` of a node that works on one face at a time. The member must be called `faces`, and
/// the node has `Face process(const Face&)` or `Face process(const Face&, Call&)`. Faces whose `status` is not "ok"
/// pass by. If `process` throws, that face alone gets the status "failed".
struct EachFace {
    explicit EachFace(const Needs& needed = {}, const Adds& added = {})
        : in("faces", "faces", needed, Input::mapped), out("faces", "faces", added) {}

    Input in;
    Output out;
};

}  // namespace unshimmer
