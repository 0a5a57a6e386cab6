#include "nodes/network/network.hpp"

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <mutex>
#include <opencv2/core.hpp>
#include <opencv2/dnn/dnn.hpp>
#include <optional>
#include <stdexcept>

#include "nodes/files/sha256.hpp"

namespace unshimmer::network {

namespace {

using Shapes = std::vector<Shape>;
using ModelFor = std::function<OnnxModel(const Shapes&)>;

constexpr std::size_t max_shapes_kept = 6;

std::atomic<KeepLoaded*> keeper = nullptr;

Shapes shapes_of(const std::vector<Tensor>& tensors) {
    Shapes shapes(tensors.size());
    std::ranges::transform(tensors, shapes.begin(), &Tensor::shape);
    return shapes;
}

/// A cv::Mat has at least two axes.
cv::Mat blob_of(const Tensor& tensor) {
    return tensor.shape().size() < 2 ? tensor.row().t() : tensor.row().reshape(1, tensor.shape());
}

/// The line that says what went wrong, without the paths of the machine that built OpenCV.
std::string cause_of(const cv::Exception& error) {
    std::string_view text = error.err;
    if (const std::size_t inner = text.rfind("error: ("); inner != text.npos) text.remove_prefix(inner + 7);
    return std::string(text.substr(0, std::min(text.find(" in function '"), text.find('\n'))));
}

/// A model compiled for one set of input shapes. It serves one call at a time.
class CompiledNet {
public:
    CompiledNet(const OnnxModel& model, const Shapes& shapes, Backend backend)
        : source_(model.source()), inputs_(model.inputs()), backend_(backend) {
        if (shapes.size() != inputs_.size()) {
            throw std::runtime_error(fmt::format("{}: {}, not {} inputs", source_, model.signature(), shapes.size()));
        }
        for (const OnnxModel::Port& output : model.outputs()) output_names_.push_back(output.name);
        const std::string bytes = model.bytes(shapes);
        reporting([&] { net_ = cv::dnn::readNetFromONNX(bytes.data(), bytes.size()); });
    }

    std::vector<Tensor> run(const std::vector<Tensor>& inputs) {
        std::vector<cv::Mat> blobs;
        reporting([&] {
            for (std::size_t i = 0; i < inputs.size(); ++i) net_.setInput(blob_of(inputs[i]), inputs_[i].name);
            if (std::exchange(compiled_, true)) return net_.forward(blobs, output_names_);
            compile_for(backend_, [&](int dnn_backend) {
                net_.setPreferableBackend(dnn_backend);
                net_.enableWinograd(false);  // it costs three digits, and OpenCV's back end is the reference
                net_.forward(blobs, output_names_);
            });
        });
        std::vector<Tensor> outputs;
        outputs.reserve(blobs.size());
        for (const cv::Mat& blob : blobs) {
            outputs.emplace_back(Shape(blob.size.p, blob.size.p + blob.dims),
                                 std::span(blob.ptr<float>(), blob.total()));
        }
        return outputs;
    }

private:
    void reporting(const std::function<void()>& step) const {
        const auto failure = [&](std::string_view cause) {
            return std::runtime_error(fmt::format("{}: cannot be run by {}: {}", source_, to_string(backend_), cause));
        };
        try {
            step();
        } catch (const cv::Exception& error) {
            throw failure(cause_of(error));
        } catch (const std::runtime_error& error) {
            throw failure(error.what());
        }
    }

    std::string source_;
    std::vector<OnnxModel::Port> inputs_;
    std::vector<std::string> output_names_;
    Backend backend_;
    cv::dnn::Net net_;
    bool compiled_ = false;
};

bool agree(const std::vector<Tensor>& found, const std::vector<Tensor>& expected, Backend backend) {
    const double tolerance = backend == Backend::openvino_bf16 ? 0.02 : 1e-3;
    return std::ranges::equal(found, expected, [&](const Tensor& a, const Tensor& b) {
        if (a.shape() != b.shape() || !cv::checkRange(a.row())) return false;
        const double range = 2 * cv::norm(b.row(), cv::NORM_INF);
        return cv::norm(a.row(), b.row(), cv::NORM_INF) <= tolerance * std::max(range, 0.1);
    });
}

}  // namespace

KeepLoaded::KeepLoaded() { keeper = this; }
KeepLoaded::~KeepLoaded() { keeper = nullptr; }

void KeepLoaded::offer(std::shared_ptr<const void> network) {
    if (KeepLoaded* const current = keeper) current->kept_.push_back(std::move(network));
}

class Network::Pool {
public:
    Pool(ModelFor model_for, Backend backend) : model_for_(std::move(model_for)), backend_(backend) {}

    /// The pool that is in use for this model on this back end, or else a new one. A compiled Net is five times the
    /// size of its weights, so nodes that load the same model must not each keep one for every thread.
    static std::shared_ptr<Pool> shared(const OnnxModel& model, const ModelFor& model_for, Backend backend) {
        static std::mutex mutex;
        static std::map<std::tuple<std::string, std::string, Backend>, std::weak_ptr<Pool>> pools;
        const std::tuple key(model.source(), files::sha256(model.bytes()), backend);
        const std::lock_guard lock(mutex);
        std::shared_ptr<Pool> pool = pools[key].lock();
        if (!pool) pools[key] = pool = std::make_shared<Pool>(model_for, backend);
        KeepLoaded::offer(pool);
        return pool;
    }

    Backend backend() const { return backend_; }

    std::vector<Tensor> run(const std::vector<Tensor>& inputs) {
        const Shapes shapes = shapes_of(inputs);
        std::optional<CompiledNet> net = borrow(shapes);
        const bool is_new = !net;
        if (is_new) net.emplace(model_for_(shapes), shapes, backend_);
        std::vector<Tensor> outputs = net->run(inputs);
        if (is_new) malloc_trim(0);  // compiling frees tens of megabytes, in pieces that the allocator would keep
        give_back(shapes, std::move(*net));
        return outputs;
    }

private:
    struct Shelf {
        Shapes shapes;
        std::vector<CompiledNet> idle;
    };

    /// The shelf for these shapes, which becomes the most recently used.
    Shelf& shelf(const Shapes& shapes) {
        const auto found = std::ranges::find(shelves_, shapes, &Shelf::shapes);
        if (found == shelves_.end()) {
            shelves_.push_front({shapes, {}});
        } else {
            shelves_.splice(shelves_.begin(), shelves_, found);
        }
        if (shelves_.size() > max_shapes_kept) shelves_.pop_back();
        return shelves_.front();
    }

    std::optional<CompiledNet> borrow(const Shapes& shapes) {
        const std::lock_guard lock(mutex_);
        std::vector<CompiledNet>& idle = shelf(shapes).idle;
        if (idle.empty()) return std::nullopt;
        CompiledNet net = std::move(idle.back());
        idle.pop_back();
        return net;
    }

    void give_back(const Shapes& shapes, CompiledNet net) {
        const std::lock_guard lock(mutex_);
        shelf(shapes).idle.push_back(std::move(net));
    }

    ModelFor model_for_;
    Backend backend_;
    std::mutex mutex_;
    std::list<Shelf> shelves_;
};

Network::Network(const Graph& graph, const Weights& weights, Backend backend) {
    const OnnxModel model(graph, weights);
    const auto fixed = [model](const Shapes& shapes) {
        if (!std::ranges::equal(model.inputs(), shapes, {}, &OnnxModel::Port::shape)) {
            throw std::invalid_argument(fmt::format("{}: {}, and no other shapes", model.source(), model.signature()));
        }
        return OnnxModel(model);
    };
    pool_ = Pool::shared(model, fixed, backend);
}

Network::Network(Builder build, Weights weights, Backend backend, const Shapes& typical) {
    const auto built = [build = std::move(build), weights = std::move(weights)](const Shapes& shapes) {
        return OnnxModel(build(shapes), weights);
    };
    pool_ = typical.empty() ? std::make_shared<Pool>(built, backend) : Pool::shared(built(typical), built, backend);
}

Network::Network(const OnnxModel& model, const std::vector<Tensor>& probe, Backend backend) {
    const ModelFor same = [model](const Shapes&) { return model; };
    pool_ = Pool::shared(model, same, Backend::opencv);
    const std::vector<Tensor> expected = pool_->run(probe);
    for (const Backend faster : available_backends()) {
        if (faster < backend || faster == Backend::opencv) continue;
        try {
            auto candidate = Pool::shared(model, same, faster);
            if (!agree(candidate->run(probe), expected, faster)) continue;
            pool_ = std::move(candidate);
            return;
        } catch (const std::runtime_error&) {
            continue;  // OpenVINO lacks an operation that OpenCV has; `backend()` tells the caller
        }
    }
}

std::vector<Tensor> Network::run(const std::vector<Tensor>& inputs) const { return pool_->run(inputs); }

Backend Network::backend() const { return pool_->backend(); }

}  // namespace unshimmer::network
