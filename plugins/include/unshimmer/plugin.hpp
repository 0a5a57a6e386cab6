#pragma once

// Turns structs into a plugin's nodes. A node has a `name`, its parameters and ports as members, and `process`. All
// else is optional:
//
//   static constexpr auto help = "One sentence.";
//   static constexpr auto concurrency = Concurrency::serial;
//   static constexpr bool blocking = true;         it waits on a device or a pipe
//   void setup(Call&);                             loads and checks what it needs, before any input is opened
//   Window window() const;                         the ticks that it reads on each side, asked after `setup`
//   std::vector<bool> plan(const std::vector<Value>& clips, Call&);   throws to refuse; true marks a clip as done
//   State open(Call&);                             makes its state for a clip
//   void process(Call&);                           or (State&, Call&); or as EachFace says
//   void close(State&, Call&);                     after every node has done the clip's last tick; see Call::ending
//   Value finish(Call&);                           a record for the run's summary
//
// A source has `std::vector<Value> clips(Call&)`, which gives a record with a `name` for each, and `open`; in place of
// `process` it has `bool next(State&, Call&)`, which is false at the clip's end.
//
// A node that works on a GPU calls Call::use_stream or Call::block in `setup`.
//
// A node reports an error by throwing. From `setup`, `clips` or `plan` that refuses the run; later it fails the clip.

#include <exception>
#include <unshimmer/call.hpp>

namespace unshimmer {

enum class Concurrency {
    parallel = US_PARALLEL,      ///< one instance, called at once from many threads; the default without `open`
    replicated = US_REPLICATED,  ///< each call has an instance to itself
    per_clip = US_PER_CLIP,      ///< in order within a clip, while clips overlap; the default with `open`
    serial = US_SERIAL           ///< in order through the whole run
};

struct Window {
    int past = 0;
    int future = 0;
};

namespace detail {

/// Runs a hook's body, and turns an exception into the ABI's error.
int32_t guarded(us_call* raw, const auto& body) noexcept {
    try {
        const auto settings = enter_hook ? enter_hook() : nullptr;
        Call call(raw);
        return body(call);
    } catch (const std::exception& error) {
        host().report(raw, US_ERROR, error.what());
    } catch (...) {
        host().report(raw, US_ERROR, "it threw something that is no std::exception");
    }
    return US_FAILED;
}

/// The C functions of one kind of node. Hidden whatever the compiler's options, so that plugins never share statics.
template <class Node>
class __attribute__((visibility("hidden"))) Adapter {
public:
    static const us_node* describe() {
        static const Adapter adapter;
        return &adapter.node_;
    }

private:
    static constexpr bool is_source = requires(Node node, Call call) { node.clips(call); };
    static constexpr bool has_state = requires(Node node, Call call) { node.open(call); };
    static constexpr Concurrency concurrency = [] {
        if constexpr (requires { Node::concurrency; }) return Node::concurrency;
        if (is_source) return Concurrency::serial;
        return has_state ? Concurrency::per_clip : Concurrency::parallel;
    }();
    static constexpr bool ordered = concurrency == Concurrency::per_clip || concurrency == Concurrency::serial;
    static_assert(ordered || !has_state, "only a per-clip or serial node can have state for a clip");

    /// An instance that threads share is const to them.
    using Running = std::conditional_t<concurrency == Concurrency::parallel || concurrency == Concurrency::per_clip,
                                       const Node, Node>;

    Adapter() {
        construct(declaration_);
        node_.size = sizeof node_;
        node_.concurrency = static_cast<int32_t>(concurrency);
        node_.name = Node::name;
        node_.params = pointers(declaration_.params, params_);
        node_.inputs = pointers(declaration_.inputs, inputs_);
        node_.outputs = pointers(declaration_.outputs, outputs_);
        node_.create = create;
        node_.destroy = [](void* node) { delete static_cast<Node*>(node); };
        node_.process = process;
        if constexpr (requires { Node::help; }) node_.help = Node::help;
        if constexpr (requires { Node::blocking; }) node_.blocking = Node::blocking;
        if constexpr (is_source) node_.clips = clips;
        if constexpr (requires { &Node::plan; }) node_.plan = plan;
        if constexpr (requires { &Node::finish; }) node_.finish = finish;
        if constexpr (has_state) {
            node_.open = open;
            node_.close = close;
        }
    }

    template <class T>
    static const T* const* pointers(const std::deque<T>& items, std::vector<const T*>& list) {
        for (const T& item : items) list.push_back(&item);
        list.push_back(nullptr);
        return list.data();
    }

    static std::unique_ptr<Node> construct(Declaration& declaration) {
        struct Scope {
            ~Scope() { Declaration::current = nullptr; }
        } const scope;
        Declaration::current = &declaration;
        return std::unique_ptr<Node>(new Node);
    }

    static auto* state_of(void* state) {
        return static_cast<decltype(std::declval<Running&>().open(std::declval<Call&>()))*>(state);
    }

    static int32_t result(us_call* raw, const Value& value) {
        host().set_result(raw, value.handle());
        return US_OK;
    }

    static int32_t create(void** made, us_call* raw) {
        return guarded(raw, [&]([[maybe_unused]] Call& call) {
            Declaration declaration;
            declaration.call = raw;
            auto node = construct(declaration);
            if constexpr (requires { &Node::setup; }) node->setup(call);
            if constexpr (requires { &Node::window; }) {
                const Window window = node->window();
                host().set_window(raw, window.past, window.future);
            }
            *made = node.release();
            return US_OK;
        });
    }

    static int32_t clips(void* node, void*, us_call* raw) {
        return guarded(raw, [&](Call& call) { return result(raw, static_cast<Node*>(node)->clips(call)); });
    }

    static int32_t plan(void* node, void*, us_call* raw) {
        return guarded(
            raw, [&](Call& call) { return result(raw, static_cast<Node*>(node)->plan(call.clip().items(), call)); });
    }

    static int32_t finish(void* node, void*, us_call* raw) {
        return guarded(raw, [&](Call& call) { return result(raw, static_cast<Node*>(node)->finish(call)); });
    }

    static int32_t open(void* node, void** state, us_call* raw) {
        return guarded(raw, [&](Call& call) {
            *state = new auto(static_cast<Running*>(node)->open(call));
            return US_OK;
        });
    }

    static int32_t close([[maybe_unused]] void* node, void* state, us_call* raw) {
        return guarded(raw, [&]([[maybe_unused]] Call& call) {
            const std::unique_ptr<std::remove_pointer_t<decltype(state_of(state))>> owned(state_of(state));
            if constexpr (requires { &Node::close; }) static_cast<Running*>(node)->close(*owned, call);
            return US_OK;
        });
    }

    static int32_t process(void* instance, [[maybe_unused]] void* state, us_call* raw) {
        return guarded(raw, [&](Call& call) {
            Running& node = *static_cast<Running*>(instance);
            if constexpr (is_source) {
                if (!node.next(*state_of(state), call)) return US_END;
            } else if constexpr (requires { requires std::same_as<decltype(Node::faces), EachFace>; }) {
                call.set(node.faces.out, process_face(node, call.item(node.faces.in), call));
            } else if constexpr (has_state) {
                node.process(*state_of(state), call);
            } else {
                node.process(call);
            }
            return US_OK;
        });
    }

    static Face process_face(Running& node, const Face& face, Call& call) {
        if (!is_ok(face)) return face;
        try {
            if constexpr (requires { node.process(face, call); }) {
                return node.process(face, call);
            } else {
                return node.process(face);
            }
        } catch (const std::exception& error) {
            call.warn(std::string("a face failed: ") + error.what());
            return face.with({{"status", "failed"}, {"reason", error.what()}});
        }
    }

    Declaration declaration_;
    std::vector<const us_param*> params_;
    std::vector<const us_port*> inputs_, outputs_;
    us_node node_{};
};

/// This plugin's description.
struct __attribute__((visibility("hidden"))) Plugin {
    using Describe = const us_node* (*)();

    static inline const us_host* table = nullptr;
    std::vector<Describe> kinds;
    std::vector<const us_node*> nodes;
    us_plugin description{};

    static Plugin& self() {
        static Plugin plugin;
        return plugin;
    }

    template <class... Nodes>
    static bool add() noexcept {
        (self().kinds.push_back(Adapter<Nodes>::describe), ...);
        return true;
    }

    const us_plugin* describe(const us_host* offered, const char* name) noexcept try {
        if (table) return &description;
        table = offered;
        description = {sizeof description, US_ABI_VERSION, name, nullptr};
        if (offered->version != US_ABI_VERSION || offered->size < sizeof(us_host)) return &description;
        for (const Describe kind : kinds) nodes.push_back(kind());
        nodes.push_back(nullptr);
        description.nodes = nodes.data();
        return &description;
    } catch (...) {
        return nullptr;
    }
};

}  // namespace detail
}  // namespace unshimmer

/// Once in a plugin, outside any namespace: its name, and then its nodes.
#define UNSHIMMER_PLUGIN(name, ...)                                                \
    UNSHIMMER_NODE(__VA_ARGS__)                                                    \
    const us_host& unshimmer::host() { return *unshimmer::detail::Plugin::table; } \
    const us_plugin* unshimmer_plugin(const us_host* host) {                       \
        return unshimmer::detail::Plugin::self().describe(host, name);             \
    }

/// Adds a node to the plugin from a file of its own, once in that file.
#define UNSHIMMER_NODE(...) \
    [[maybe_unused]] static const bool unshimmer_added = unshimmer::detail::Plugin::add<__VA_ARGS__>();
