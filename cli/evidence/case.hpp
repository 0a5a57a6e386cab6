#pragma once

#include "cli/evidence/exhibits.hpp"
#include "cli/evidence/whereabouts.hpp"
#include "lib/files/file.hpp"

namespace unshimmer::cli {

/// A folder with all that a command read and made, which replays wherever it is moved. docs/evidence.md lays it out.
class Case {
public:
    static constexpr auto report_name = "report.json";

    /// Throws if the folder cannot be written, or holds anything but an earlier case that may be replaced.
    Case(const std::filesystem::path& folder, files::Existing existing);

    /// Throws if a file that the command uses lies in the folder, which is replaced whole.
    void keep_out(const std::filesystem::path& path) const;

    /// Throws if a run could not be kept in the case, or replayed from it.
    void admit(const graph::Graph& graph, const std::set<std::string>& inputs);

    /// The folder takes its name only when it is complete. Gives its seal.
    std::string write(std::vector<graph::Json> runs, const Exhibits& exhibits, const std::string& page) const;

    /// The case that a path names, as its folder or as its report.
    static std::optional<std::filesystem::path> named_by(const std::filesystem::path& path);

    /// A line for each file that has been changed, added or removed, by the case's list of hashes.
    static std::vector<std::string> faults_of(const std::filesystem::path& folder);

    /// The same by its report, for the page and the stills, in case that list was made again.
    static std::vector<std::string> faults_of(const std::filesystem::path& folder, const graph::Json& runs);

    /// The hash of that list, which therefore stands for every file. Null if there is none.
    static graph::Json seal_of(const std::filesystem::path& folder);

    static Whereabouts whereabouts(const std::filesystem::path& folder, const graph::Json& run);

private:
    void check_replaceable() const;

    std::filesystem::path typed_, folder_;
    files::Existing existing_;
    std::set<std::filesystem::path> input_folders_;
};

}  // namespace unshimmer::cli
