#include "plugins/values.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <unshimmer/value.hpp>
#include <variant>

#include "device/streams.hpp"
#include "device/tensor.hpp"

namespace {

using unshimmer::Field;
using unshimmer::Value;

using unshimmer::device::Tensor;

using Owner = std::unique_ptr<void, us_free>;
using List = std::vector<Value>;
using Record = std::vector<Field>;

struct Opaque {
    std::string type;
    Owner object;
};

}  // namespace

struct us_value {
    /// In the order of the kinds that follow US_NOTHING.
    using Content = std::variant<bool, double, std::string, std::unique_ptr<Tensor>, List, Record, Opaque>;

    const Content content;
    std::atomic<std::uint32_t> references = 1;
};

namespace unshimmer::plugins {
namespace {

us_value* make(const auto& content) noexcept try { return new us_value{content()}; } catch (...) {
    return nullptr;
}

template <class T>
const T* content(const us_value* value) {
    return value ? std::get_if<T>(&value->content) : nullptr;
}

Owner own(void* object, us_free free_object) {
    return {object, free_object ? free_object : [](void*) {}};
}

thread_local std::array<char, 512> last_failure{};

/// Runs `body`, and keeps the reason if it throws.
bool succeeds(const auto& body) noexcept try {
    body();
    return true;
} catch (const std::exception& error) {
    std::strncpy(last_failure.data(), error.what(), last_failure.size() - 1);
    return false;
}

us_value* make_tensor(const us_tensor* tensor, void* owner, us_free free_owner) {
    Owner owned = own(owner, free_owner);
    return make([&] { return std::make_unique<Tensor>(*tensor, std::move(owned)); });
}

us_value* make_blank_tensor(us_call* /*call*/, const us_tensor* layout, void** data) {
    us_value* made = nullptr;
    succeeds([&] { made = new us_value{std::make_unique<Tensor>(*layout, device::Lease::current(), *data)}; });
    return made;
}

us_value* make_list(us_value* const* items, uint64_t length) {
    return make([&] {
        List list(length);
        std::transform(items, items + length, list.begin(), Value::borrow);
        return list;
    });
}

us_value* make_record(us_value* base, const char* const* keys, us_value* const* values, uint64_t length) {
    return make([&] {
        const auto* inherited = content<Record>(base);
        Record record;
        record.reserve((inherited ? inherited->size() : 0) + length);
        if (inherited) record = *inherited;
        for (uint64_t i = 0; i < length; ++i) {
            auto field = std::ranges::find(record, keys[i], &Field::key);
            if (field == record.end()) field = record.insert(field, {keys[i], {}});
            field->value = Value::borrow(values[i]);
            if (!values[i]) record.erase(field);
        }
        return record;
    });
}

us_value* make_opaque(const char* type, void* object, us_free free_object) {
    Owner owned = own(object, free_object);
    return make([&] { return Opaque{type, std::move(owned)}; });
}

double number(us_value* value) {
    if (const auto* truth = content<bool>(value)) return *truth ? 1 : 0;
    const auto* held = content<double>(value);
    return held ? *held : 0;
}

const char* text(us_value* value) {
    const auto* held = content<std::string>(value);
    return held ? held->c_str() : nullptr;
}

uint64_t length(us_value* value) {
    if (const auto* held = content<std::string>(value)) return held->size();
    if (const auto* list = content<List>(value)) return list->size();
    const auto* record = content<Record>(value);
    return record ? record->size() : 0;
}

us_value* item(us_value* value, uint64_t index) {
    if (index >= length(value)) return nullptr;
    if (const auto* list = content<List>(value)) return (*list)[index].handle();
    const auto* record = content<Record>(value);
    return record ? (*record)[index].value.handle() : nullptr;
}

const char* key(us_value* value, uint64_t index) {
    const auto* record = content<Record>(value);
    return record && index < record->size() ? (*record)[index].key.c_str() : nullptr;
}

us_value* field(us_value* value, const char* name) {
    const auto* record = content<Record>(value);
    if (!record) return nullptr;
    const auto found = std::ranges::find(*record, std::string_view(name), &Field::key);
    return found == record->end() ? nullptr : found->value.handle();
}

void* opaque(us_value* value, const char* type) {
    const auto* held = content<Opaque>(value);
    return held && held->type == type ? held->object.get() : nullptr;
}

/// Fills as much of `view` as its size holds, with what `look` sees in a tensor.
int32_t show(us_value* value, us_tensor* view, const auto& look) {
    const auto fill = [&] {
        const auto* tensor = content<std::unique_ptr<Tensor>>(value);
        if (!tensor) throw std::invalid_argument("the value is no tensor");
        us_tensor seen = look(**tensor);
        seen.size = view->size;
        std::memcpy(view, &seen, std::min<std::size_t>(seen.size, sizeof seen));
    };
    return succeeds(fill) ? US_OK : US_FAILED;
}

int32_t map(us_value* value, int32_t side, void* stream, us_tensor* view) {
    return show(value, view, [&](Tensor& tensor) {
        if (side == US_HOST) return tensor.on_host();
        device::Lease* lease = device::Lease::current();
        if (!lease || lease->device_index() != side || lease->stream().handle() != stream) {
            throw std::invalid_argument("a tensor is mapped on a device only with the stream that the call was lent");
        }
        return tensor.on_device(*lease);
    });
}

int32_t layout(us_value* value, us_tensor* view) {
    return show(value, view, [](const Tensor& tensor) { return tensor.layout(); });
}

}  // namespace

void add_value_functions(us_host& table) {
    table.retain = [](us_value* value) {
        if (value) value->references.fetch_add(1, std::memory_order_relaxed);
    };
    table.release = [](us_value* value) {
        if (value && value->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete value;
    };
    table.make_boolean = [](int32_t truth) { return make([&] { return truth != 0; }); };
    table.make_number = [](double held) { return make([&] { return held; }); };
    table.make_text = [](const char* bytes, uint64_t size) { return make([&] { return std::string(bytes, size); }); };
    table.make_tensor = make_tensor;
    table.make_list = make_list;
    table.make_record = make_record;
    table.make_opaque = make_opaque;
    table.kind = [](us_value* value) { return value ? static_cast<int32_t>(value->content.index()) + 1 : 0; };
    table.number = number;
    table.text = text;
    table.length = length;
    table.item = item;
    table.key = key;
    table.field = field;
    table.opaque = opaque;
    table.map = map;
    table.make_blank_tensor = make_blank_tensor;
    table.layout = layout;
    table.failure = []() -> const char* { return last_failure.data(); };
}

}  // namespace unshimmer::plugins
