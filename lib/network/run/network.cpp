#include "lib/network/run/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <opencv2/core.hpp>
#include <stdexcept>

#include "lib/network/run/batch.hpp"
#include "lib/network/run/replica_pool.hpp"

namespace unshimmer::network {

namespace {

using Shapes = std::vector<Shape>;

std::mutex keepers_mutex;
std::vector<KeepLoaded*> keepers;

Dialect dialect_of(Backend backend) {
    if (backend.on_gpu()) return Dialect::dnn_cuda;
    return backend == Backend::openvino_int8 ? Dialect::int8 : Dialect::standard;
}

/// The pool that is in use for this model on this back end, or else a new one. A replica is several times the size of
/// its weights, so nodes that load the same model must not each keep their own.
std::shared_ptr<ReplicaPool> shared_pool(const OnnxModel& model, const ModelFor& model_for, Backend backend,
                                         int batch = 1) {
    struct Shared {
        Shared(OnnxModel model, ModelFor model_for, Backend backend, int batch)
            : model(std::move(model)), batch(batch), pool(std::move(model_for), backend, batch) {}

        OnnxModel model;
        int batch;
        ReplicaPool pool;
    };
    static std::mutex mutex;
    static std::vector<std::weak_ptr<Shared>> in_use;
    const std::lock_guard lock(mutex);
    std::erase_if(in_use, std::mem_fn(&std::weak_ptr<Shared>::expired));
    for (const std::weak_ptr<Shared>& each : in_use) {
        const std::shared_ptr<Shared> other = each.lock();
        if (other && other->pool.backend() == backend && other->batch == batch &&
            other->model.source() == model.source() && other->model.bytes() == model.bytes()) {
            return {other, &other->pool};
        }
    }
    const auto made = std::make_shared<Shared>(model, model_for, backend, batch);
    in_use.push_back(made);
    return {made, &made->pool};
}

/// Whether a pool gives the expected outputs, to within what its precision allows.
bool agrees(ReplicaPool& pool, const std::vector<Tensor>& probe, const std::vector<Tensor>& expected) {
    const double tolerance = pool.backend().has_16_bits() ? 0.02 : 1e-3;
    try {
        return std::ranges::equal(pool.run(probe), expected, [&](const Tensor& a, const Tensor& b) {
            // Counts, not shapes: cv::dnn gives every output at least two axes.
            if (a.values().size() != b.values().size() || !cv::checkRange(a.row())) return false;
            const double range = 2 * cv::norm(b.row(), cv::NORM_INF);
            return cv::norm(a.row(), b.row(), cv::NORM_INF) <= tolerance * std::max(range, 0.1);
        });
    } catch (const OutOfDeviceMemory&) {
        throw;
    } catch (const std::runtime_error&) {
        return false;  // it lacks an operation that the reference has
    }
}

/// The pool for one of our own networks, in fp16 only if the probe bears that out.
std::shared_ptr<ReplicaPool> own_pool(const OnnxModel& model, const ModelFor& model_for, Backend backend,
                                      const std::vector<Tensor>& probe, int batch) {
    if (!backend.on_gpu()) return shared_pool(model, model_for, backend);
    const Backend fp32(Backend::cuda_fp32, backend.gpu);
    if (backend.has_16_bits()) {
        const std::vector<Tensor> expected = ReplicaPool(model_for, fp32).run(probe);
        std::shared_ptr<ReplicaPool> pool = shared_pool(model, model_for, backend, batch);
        if (agrees(*pool, probe, expected)) return pool;
    }
    return shared_pool(model, model_for, fp32, batch);
}

/// A pool in fp32 that is taken on trust, and what it makes of the probe.
struct Reference {
    std::shared_ptr<ReplicaPool> pool;
    std::vector<Tensor> outputs;
};

std::shared_ptr<ReplicaPool> pool_of(const OnnxModel& model, Backend backend) {
    return shared_pool(model, [model](const Shapes&) { return model; }, backend);
}

/// OpenVINO, wherever it can run the model: cv::dnn refuses much of ONNX, and silently misreads some.
Reference reference_for(const OnnxModel& model, const std::vector<Tensor>& probe) {
    const auto on = [&](Backend backend) {
        const std::shared_ptr<ReplicaPool> pool = pool_of(model, backend);
        return Reference{pool, pool->run(probe)};
    };
    if (!available_backends().front().is_openvino()) return on(Backend::opencv);
    std::exception_ptr first_failure;
    for (const Backend backend : {Backend::openvino_fp32, Backend::opencv}) {
        try {
            return on(backend);
        } catch (const std::runtime_error&) {
            if (!first_failure) first_failure = std::current_exception();
        }
    }
    std::rethrow_exception(first_failure);
}

/// The pool for a user's model: the first, from `asked` down to the reference, that agrees with the reference.
std::shared_ptr<ReplicaPool> users_pool(const OnnxModel& model, const std::vector<Tensor>& probe, Backend asked) {
    const Reference reference = reference_for(model, probe);
    std::vector<Backend> candidates = available_backends();
    candidates.insert(candidates.begin(), {{Backend::cuda_fp16, asked.gpu}, {Backend::cuda_fp32, asked.gpu}});
    for (const Backend candidate : candidates) {
        if (candidate.kind < asked.kind || (candidate.has_16_bits() && !asked.has_16_bits())) continue;
        if (candidate == Backend::openvino_int8) continue;  // a user's file has no ranges
        if (candidate == reference.pool->backend()) break;
        std::shared_ptr<ReplicaPool> pool = pool_of(model, candidate);
        if (agrees(*pool, probe, reference.outputs)) return pool;
    }
    return reference.pool;
}

}  // namespace

KeepLoaded::KeepLoaded() {
    const std::lock_guard lock(keepers_mutex);
    keepers.push_back(this);
}

KeepLoaded::~KeepLoaded() {
    const std::lock_guard lock(keepers_mutex);
    std::erase(keepers, this);
}

void KeepLoaded::offer(std::shared_ptr<const void> network) {
    const std::lock_guard lock(keepers_mutex);
    if (!keepers.empty()) keepers.back()->kept_.push_back(std::move(network));
}

Network::Network(const Graph& graph, const Weights& weights, Backend backend) {
    const OnnxModel model(graph, weights, dialect_of(backend));
    const auto fixed = [model](const Shapes& shapes) {
        if (!std::ranges::equal(model.inputs(), shapes, {}, &OnnxModel::Port::shape)) {
            throw std::invalid_argument(fmt::format("{}: {}, and no other shapes", model.source(), model.signature()));
        }
        return OnnxModel(model);
    };
    std::vector<Tensor> probe;
    if (backend.on_gpu()) {
        for (const Term& input : graph.inputs) probe.push_back(test_pattern(input.shape()));
    }
    adopt(own_pool(model, fixed, backend, probe, 1), probe);
}

Network::Network(Builder build, Weights weights, Backend backend, const std::vector<Tensor>& probe, int batch) {
    const ModelFor built = [build = std::move(build), weights = std::move(weights), backend](const Shapes& shapes) {
        return OnnxModel(build(shapes), weights, dialect_of(backend));
    };
    if (probe.empty()) {
        pool_ =
            std::make_shared<ReplicaPool>(built, backend.on_gpu() ? Backend(Backend::cuda_fp32, backend.gpu) : backend);
        return;
    }
    const OnnxModel typical = built(shapes_of(probe));
    const auto typical_or_built = [typical, built](const Shapes& shapes) {
        return std::ranges::equal(typical.inputs(), shapes, {}, &OnnxModel::Port::shape) ? typical : built(shapes);
    };
    adopt(own_pool(typical, typical_or_built, backend, probe, batch), probe);
}

Network::Network(const OnnxModel& model, const std::vector<Tensor>& probe, Backend backend) {
    adopt(users_pool(model, probe, backend), probe);
}

void Network::adopt(std::shared_ptr<ReplicaPool> pool, const std::vector<Tensor>& probe) {
    pool->fill_streams(probe);
    KeepLoaded::offer(pool);
    pool_ = std::move(pool);
}

std::vector<Tensor> Network::run(const std::vector<Tensor>& inputs) const { return pool_->run(inputs); }

Backend Network::backend() const { return pool_->backend(); }

}  // namespace unshimmer::network
