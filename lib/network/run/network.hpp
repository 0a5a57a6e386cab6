#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "lib/network/builder/graph.hpp"
#include "lib/network/builder/onnx.hpp"
#include "lib/network/run/backend.hpp"
#include "lib/network/weights.hpp"

namespace unshimmer::network {

class ReplicaPool;

/// Runs a network, from any number of threads at once. The result depends only on the inputs and the back end. On the
/// processor each call works on its caller's thread, which only OpenCV's own back end may help with OpenCV's threads;
/// on a GPU it waits for one of the `GpuQueue`.
///
/// A call borrows a replica that is compiled for its inputs' shapes, and making one takes about 0.1 s. Replicas
/// are kept for the few shapes that were used last, so keep to a few. Copies share them, and so do networks
/// that were made apart from one fixed graph or one file.
///
/// A GPU uses fp16 only if that agrees with fp32 on a probe, which is a typical input.
class Network {
public:
    using Builder = std::function<Graph(const std::vector<Shape>& input_shapes)>;

    /// One of our own networks, whose inputs have fixed shapes and whose probe is `test_pattern`. Throws if the weights
    /// do not fit it.
    Network(const Graph& graph, const Weights& weights, Backend backend);

    /// One that is built anew for each set of input shapes. Given a probe, it throws now if the weights do not fit, and
    /// shares its replicas with any other that is the same for those shapes; with none it never uses fp16. A GPU then
    /// runs up to `batch` calls as one pass, stacked along the first axis of every input and output.
    Network(Builder build, Weights weights, Backend backend, const std::vector<Tensor>& probe = {}, int batch = 1);

    /// A user's model. It is run on `probe` by `backend` and by a reference: OpenVINO in fp32, or failing that OpenCV's
    /// own back end. Where they differ or `backend` fails, the next slower one is tried, and at last the reference is
    /// used. Throws if neither reference can run it.
    Network(const OnnxModel& model, const std::vector<Tensor>& probe, Backend backend);

    /// The outputs, in the order in which the graph or the file lists them. They are the caller's to keep.
    std::vector<Tensor> run(const std::vector<Tensor>& inputs) const;

    /// The back end in use.
    Backend backend() const;

private:
    void adopt(std::shared_ptr<ReplicaPool> pool, const std::vector<Tensor>& probe);

    std::shared_ptr<ReplicaPool> pool_;
};

/// While one of these lives, every shared network stays compiled after its last user has gone. It is for a command
/// that runs one graph after another; of several at once, the newest keeps them.
class KeepLoaded {
public:
    KeepLoaded();
    ~KeepLoaded();
    KeepLoaded(const KeepLoaded&) = delete;
    KeepLoaded& operator=(const KeepLoaded&) = delete;

private:
    friend class Network;
    static void offer(std::shared_ptr<const void> network);

    std::vector<std::shared_ptr<const void>> kept_;
};

}  // namespace unshimmer::network
