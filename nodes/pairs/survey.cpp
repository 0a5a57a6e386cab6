#include "nodes/pairs/survey.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/task_arena.h>

#include "nodes/fusion/in_parallel.hpp"

namespace unshimmer::pairs {

void survey(std::size_t count, const std::function<Keep(std::size_t)>& examine, Call& call) {
    const auto at_once = 4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    for (std::size_t first = 0; first < count && !call.cancelled(); first += at_once) {
        std::vector<Keep> results(std::min(at_once, count - first));
        fusion::in_parallel(results.size(), [&](std::size_t i) {
            try {
                results[i] = examine(first + i);
            } catch (const std::runtime_error& error) {
                results[i] = [&call, message = fmt::format("{}; it is passed over", error.what())] {
                    call.report_damage(message);
                };
            }
        });
        for (const Keep& keep : results) keep();
    }
}

}  // namespace unshimmer::pairs
