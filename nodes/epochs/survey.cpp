#include "survey.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/task_arena.h>

#include <chrono>

#include "lib/imaging/in_parallel.hpp"
#include "lib/train/print_line.hpp"

namespace unshimmer::pairs {
namespace {

using Clock = std::chrono::steady_clock;

void tell_progress(std::size_t done, std::size_t count, Clock::time_point began) {
    constexpr std::size_t worth_telling = 200, parts = 10;
    if (count < worth_telling || (done > 0 && done * parts % count >= parts)) return;
    if (done == 0) return train::print_line(fmt::format("reading {} pictures", count));
    const double seconds_each = std::chrono::duration<double>(Clock::now() - began).count() / done;
    const auto left = static_cast<int>(seconds_each * (count - done));
    train::print_line(fmt::format("read {} of {} pictures, {}:{:02} left", done, count, left / 60, left % 60));
}

}  // namespace

void survey(std::size_t count, const std::function<Keep(std::size_t)>& examine, Call& call) {
    const auto at_once = 4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    const Clock::time_point began = Clock::now();
    for (std::size_t first = 0; first < count && !call.cancelled(); first += at_once) {
        std::vector<Keep> results(std::min(at_once, count - first));
        imaging::in_parallel(results.size(), [&](std::size_t i) {
            try {
                results[i] = examine(first + i);
            } catch (const std::runtime_error& error) {
                results[i] = [&call, message = fmt::format("{}; it is passed over", error.what())] {
                    call.report_damage(message);
                };
            }
        });
        for (std::size_t done = first; const Keep& keep : results) {
            tell_progress(done++, count, began);
            keep();
        }
    }
}

std::vector<Photograph> loaded(const std::vector<Photograph>& listed, Memory& memory, Call& call) {
    std::vector<Photograph> sound;
    const auto examine = [&](std::size_t i) -> Keep {
        return
            [&, i, picture = read_rgb(listed[i].file)] { sound.emplace_back(listed[i]).kept = memory.kept(picture); };
    };
    survey(listed.size(), examine, call);
    return sound;
}

}  // namespace unshimmer::pairs
