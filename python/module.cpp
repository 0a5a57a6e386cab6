// The extension module `unshimmer._native`. unshimmer/_native.pyi describes it.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/run.hpp"
#include "python/values.hpp"

namespace unshimmer::python {
namespace {

using namespace nb::literals;

/// A run, and the arrays that it has borrowed.
struct BoundRun {
    std::vector<Pixels> borrowed;
    std::unique_ptr<Run> run;  // last, so that it ends first
};

void bind_topic(nb::module_& module) {
    nb::enum_<Topic>(module, "Topic")
        .value("WANTED", Topic::wanted)
        .value("CLIPS", Topic::clips)
        .value("RESULT", Topic::result)
        .value("EVENT", Topic::event)
        .value("WARNING", Topic::warning)
        .value("DONE", Topic::done)
        .value("FAILED", Topic::failed)
        .value("UNKNOWN", Topic::unknown)
        .value("REFUSED", Topic::refused);
}

void bind_options(nb::module_& module) {
    nb::class_<CommandOptions>(module, "Options")
        .def(nb::init())
        .def_rw("plugin_folders", &CommandOptions::plugin_folders)
        .def_rw("threads", &CommandOptions::threads)
        .def_rw("seed", &CommandOptions::seed)
        .def_rw("device", &CommandOptions::device)
        .def_rw("streams", &CommandOptions::streams)
        .def_rw("outputs", &CommandOptions::outputs)
        .def_rw("graph", &CommandOptions::graph)
        .def("set", [](CommandOptions& self, const nb::str& name,
                       nb::handle value) { self.settings[to_text(name)] = to_setting(value); })
        .def("supply",
             [](CommandOptions& self, const nb::str& name, const nb::str& subject, bool is_picture, bool is_reference) {
                 (is_reference ? self.references : self.input).push_back({to_text(name), to_text(subject), is_picture});
             });
}

void bind_run(nb::module_& module) {
    nb::class_<BoundRun>(module, "Run")
        .def_static("of_command",
                    [](const std::string& name, const CommandOptions& options, bool results, bool events) {
                        return new BoundRun{.run = Run::of_command(name, options, {results, events})};
                    })
        .def_static("of_engine",
                    [](const std::filesystem::path& graph, CommandOptions options, const nb::str& name, bool events) {
                        options.name = to_text(name);
                        return new BoundRun{.run = Run::of_engine(graph, options, {true, events})};
                    })
        .def("fileno", [](BoundRun& self) { return self.run->mailbox().descriptor(); })
        .def("take",
             [](nb::pointer_and_handle<BoundRun> self) -> nb::object {
                 const auto message = self.p->run->mailbox().take();
                 if (!message) return nb::none();
                 return nb::make_tuple(message->topic, to_python(message->content, self.h));
             })
        .def(
            "give",
            [](BoundRun& self, const Pixels& pixels, double time_s, double duration_s, bool borrow) {
                if (borrow) self.borrowed.push_back(pixels);
                self.run->mailbox().give(
                    Value::record({{"image", to_tensor(pixels, borrow)}, {"time", time_s}, {"duration", duration_s}}));
            },
            "pixels"_a.noconvert(), "time"_a, "duration"_a, "borrow"_a)
        .def("end_clip", [](BoundRun& self) { self.run->mailbox().give({}); })
        .def("end_input", [](BoundRun& self) { self.run->end_input(); })
        .def("close", [](BoundRun& self) { self.run->close(); }, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace
}  // namespace unshimmer::python

NB_MODULE(_native, module) {
    using namespace unshimmer::python;
    nb::set_leak_warnings(false);  // a daemon thread may still hold a run when Python exits
    module.attr("version") = UNSHIMMER_VERSION;
    bind_topic(module);
    bind_options(module);
    bind_run(module);
}
