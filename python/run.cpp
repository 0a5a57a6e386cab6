#include "python/run.hpp"

#include <opencv2/core/utility.hpp>

namespace unshimmer::python {
namespace {

/// Keeps OpenCV's threads from competing with the engine's. The count is also that of the user's `cv2`, so the last run
/// to end puts it back.
class OneOpenCvThread {
public:
    OneOpenCvThread() {
        const std::scoped_lock lock(mutex);
        if (holders++ > 0) return;
        usual = cv::getNumThreads();
        cv::setNumThreads(1);
    }
    ~OneOpenCvThread() {
        const std::scoped_lock lock(mutex);
        if (--holders == 0 && cv::getNumThreads() == 1) cv::setNumThreads(usual);
    }
    OneOpenCvThread(const OneOpenCvThread&) = delete;
    OneOpenCvThread& operator=(const OneOpenCvThread&) = delete;

private:
    static inline std::mutex mutex;
    static inline int holders = 0, usual = 1;
};

Message outcome_of(const std::function<Value()>& work) try {
    const OneOpenCvThread meanwhile;
    return {Topic::done, work()};
} catch (const RunError& error) {
    return {Topic::failed, Value::list({error.what(), error.result()})};
} catch (const UnknownSetting& error) {
    return {Topic::unknown, error.what()};
} catch (const std::exception& error) {
    return {Topic::refused, error.what()};
}

}  // namespace

std::unique_ptr<Run> Run::of_command(std::string name, CommandOptions options, Wishes wishes) {
    std::unique_ptr<Run> run(new Run);
    Mailbox& mailbox = run->mailbox_;
    run->listen(options, wishes);
    options.end_input = run->end_input_.get_token();
    options.stop = run->stop_.get_token();
    options.on_clips = [&mailbox](const Value& clips) { mailbox.post(Topic::clips, clips); };
    std::size_t number = 0;
    for (auto* clips : {&options.input, &options.references}) {
        for (SuppliedClip& clip : *clips) clip.next = [&mailbox, own = number++] { return mailbox.ask(own); };
    }
    run->start([name = std::move(name), options = std::move(options)] { return run_command(name, options); });
    return run;
}

std::unique_ptr<Run> Run::of_engine(std::filesystem::path graph, EngineOptions options, Wishes wishes) {
    std::unique_ptr<Run> run(new Run);
    run->listen(options, wishes);
    run->start([&self = *run, graph = std::move(graph), options = std::move(options)] {
        Engine engine(graph, options);
        const std::stop_callback stopper(self.stop_.get_token(), [&] { engine.stop(); });
        for (Frame frame; !(frame = self.mailbox_.ask(0)).is_nothing();) engine.push(frame);
        return engine.finish();
    });
    return run;
}

void Run::listen(EngineOptions& options, Wishes wishes) {
    options.on_warning = [this](const std::string& message) { mailbox_.post(Topic::warning, message); };
    if (wishes.events) options.on_event = [this](const Value& event) { mailbox_.post(Topic::event, event); };
    if (!wishes.results) return;
    options.on_result = [this](std::int64_t frame, const Value& outputs) {
        mailbox_.post(Topic::result, Value::list({frame, outputs}));
    };
}

void Run::start(std::function<Value()> work) {
    thread_ = std::thread([this, work = std::move(work)] {
        auto [topic, content] = outcome_of(work);
        mailbox_.post(topic, std::move(content));
    });
}

void Run::close() {
    stop_.request_stop();  // first, so that a clip which `end_input` cuts short is already stopped
    end_input();
    if (thread_.joinable()) thread_.join();
}

}  // namespace unshimmer::python
