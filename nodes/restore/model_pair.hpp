#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unshimmer/plugin.hpp>

#include "lib/network/store/catalogue.hpp"
#include "lib/network/store/intact.hpp"

namespace unshimmer::restore {

/// A restoring node's network: the one that the user names, or else one of the shipped pair NAME and NAME-256. The
/// larger restores pictures and tracks' stills, and everything on a GPU. The smaller is for video on a processor.
template <class Network>
class ModelPair {
public:
    using Loader = std::function<Network(const std::string& model, Call&)>;

    /// A named model is loaded now. The shipped pair are checked now, and each is loaded when a face first needs it.
    void setup(const std::optional<std::string>& model, const std::string& shipped, Call& call, Loader load) {
        load_ = std::move(load);
        larger_->model = model.value_or(shipped + "-256");
        smaller_->model = shipped;
        if (model || call.on_device()) {
            smaller_ = larger_;
            loaded(*larger_, call);
        } else {
            for (const auto& slot : {larger_, smaller_}) network::check_intact(network::find_model(slot->model));
        }
    }

    const Network& suited_to(const Face& face, Call& call) const {
        const bool is_picture = call.clip().get_or<std::string>("kind", "") == "picture";
        return loaded(is_still(face) || is_picture ? *larger_ : *smaller_, call);
    }

private:
    struct Slot {
        std::string model;
        std::mutex mutex;
        std::optional<Network> network;
    };

    const Network& loaded(Slot& slot, Call& call) const {
        const std::scoped_lock lock(slot.mutex);
        if (!slot.network) slot.network.emplace(load_(slot.model, call));
        return *slot.network;
    }

    Loader load_;
    std::shared_ptr<Slot> larger_ = std::make_shared<Slot>(), smaller_ = std::make_shared<Slot>();
};

}  // namespace unshimmer::restore
