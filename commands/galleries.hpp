#pragma once

#include <memory>

#include "commands/private_folder.hpp"
#include "commands/settings.hpp"
#include "graph/run/run.hpp"

namespace unshimmer::network {
class KeepLoaded;
}

namespace unshimmer::commands {

/// By its name or by its start, so that a damaged one is still told from a picture.
bool is_gallery_file(const std::filesystem::path& path);

/// What `enrol` adds to its graph's settings. Throws UsageError if the output may not be replaced.
graph::Settings enrolling(const graph::Settings& given);

/// Throws UsageError if a gallery file is given where footage belongs.
void check_probe(const graph::Settings& given);

/// What a probe is compared with, as a gallery file. Anything else is first enrolled into a private one, by the graph
/// `references`. That file, and the networks that both runs use, last for as long as this does.
class References {
public:
    /// `paths` is a path or a list of them. `subject` is the rule for choosing a face, unless the user gives one.
    References(const Value& paths, const graph::Settings& given, const std::string& subject);
    ~References();

    const std::string& gallery() const { return gallery_; }

    /// Where the private gallery is. Null if there is nothing to enrol.
    const PrivateFolder* folder() const { return folder_.get(); }

    /// The settings for `load_auxiliary`, if there is a folder.
    const graph::Settings& enrolling() const { return enrolling_; }

private:
    std::unique_ptr<network::KeepLoaded> networks_;
    std::unique_ptr<PrivateFolder> folder_;
    std::string gallery_;
    graph::Settings enrolling_;
};

/// A recognising run's summary, or nothing if its sink failed.
Value summary_of(const graph::RunResult& result);

}  // namespace unshimmer::commands
