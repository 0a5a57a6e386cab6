#include "lib/media/inputs.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <utility>

#include "lib/files/address.hpp"
#include "lib/files/folder.hpp"
#include "lib/files/list.hpp"
#include "lib/files/names.hpp"
#include "lib/media/picture/picture.hpp"
#include "lib/media/video/container.hpp"

namespace unshimmer::media {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t most_skips_listed = 20;
constexpr std::size_t most_name_bytes = 120;

enum class Kind { picture, video, unknown };

/// What a path leads to. Its type is `none` if that cannot be told.
fs::file_status status_of(const fs::path& path) {
    std::error_code unreadable;
    return fs::status(path, unreadable);
}

/// By content first, so that a wrong extension does no harm; by name for the rest, so that a broken file fails aloud.
Kind kind_of(const fs::path& file) {
    if (extension_in(file, ".gif .apng .mjpg .mjpeg ")) return Kind::video;  // these begin as a picture does
    if (is_picture_file(file)) return Kind::picture;
    if (extension_in(file, ".fit .fits .fts ")) return Kind::video;  // several pictures in one file
    const bool named_as_video =
        container_of(file) ||
        extension_in(file,
                     ".3g2 .asf .cine .dav .dv .h265 .ivf .m2t .m2v .mj2 .mod .mpeg .mpg .mxf .ogv .ser .vob .wmv ");
    return named_as_video ? Kind::video : Kind::unknown;
}

ClipFiles file_input(const fs::path& file, const fs::path& name, Kind kind) {
    const fs::path subject = name.has_parent_path() ? *name.begin() : name.stem();
    return {file, name, subject, kind == Kind::picture ? std::vector{file} : std::vector<fs::path>{}};
}

/// A file's name for an address, with nothing secret: that of the video which it ends in, or else its host and path.
fs::path name_of_address(const std::string& address) {
    std::string text = files::without_secrets(address);
    text.erase(0, text.find("://") + 3);
    if (text.starts_with("***@")) text.erase(0, text.find('@') + 1);
    text.resize(std::min({text.find_first_of("?="), text.size(), most_name_bytes}));
    const bool names_video = text.find('/') != std::string::npos && container_of(text);
    if (names_video) text = fs::path(text).filename();
    const auto is_odd = [&](unsigned char c) { return !std::isalnum(c) && c != '_' && !(names_video && c == '.'); };
    std::ranges::replace_if(text, is_odd, '-');
    text.erase(0, text.find_first_not_of("-."));
    text.erase(text.find_last_not_of('-') + 1);
    return names_video ? text : (text.empty() ? "stream" : text) + ".mp4";
}

ClipFiles stream_input(const fs::path& path, const std::string& subject) {
    const bool is_standard = files::is_standard_stream(path);
    if (is_standard && isatty(STDIN_FILENO) != 0) fail(path, "standard input is a terminal; pipe a video into it");
    const fs::path name = is_standard                        ? "stdin.y4m"
                          : files::is_address(path.native()) ? name_of_address(path)
                                                             : path.filename();
    return {.path = path,
            .name = name,
            .subject = files::normal_name(subject.empty() ? name.stem().string() : subject),
            .is_stream = true};
}

fs::path full_path(const fs::path& path) { return (fs::absolute(path) / "").lexically_normal().parent_path(); }

class FolderWalk {
public:
    FolderWalk(const fs::path& root, bool sequences) : root_(root), sequences_(sequences) { visit({}); }

    std::vector<ClipFiles> inputs;
    std::vector<std::string> skipped;

private:
    void visit(const fs::path& subfolder) {
        const fs::path folder = subfolder.empty() ? root_ : root_ / subfolder;
        std::error_code error;
        const fs::path real = fs::canonical(folder, error);
        if (error) fail(folder, "cannot read it: " + error.message());
        if (std::ranges::count(ancestors_, real) > 0) return;  // a link that leads back up
        ancestors_.push_back(real);

        std::vector<fs::path> frames;
        for (const fs::path& name : files::names_in(folder)) {
            const fs::path path = folder / name;
            const fs::file_status status = fs::status(path, error);
            if (fs::is_directory(status)) {
                visit(subfolder / name);
            } else if (const Kind kind = fs::is_other(status) ? Kind::unknown : kind_of(path); kind == Kind::unknown) {
                // It may be a person's whole folder.
                if (!fs::status_known(status))
                    fail(path, fmt::format("cannot read it: {}; mend it, or move it away", error.message()));
                skipped.push_back(subfolder / name);
            } else if (sequences_ && kind == Kind::picture) {
                frames.push_back(path);
            } else {
                inputs.push_back(file_input(path, subfolder / name, kind));
            }
        }
        const fs::path name = subfolder.empty() ? full_path(root_).filename() : subfolder;
        if (!frames.empty()) inputs.push_back({folder, name, *name.begin(), std::move(frames)});
        ancestors_.pop_back();
    }

    fs::path root_;
    bool sequences_;
    std::vector<fs::path> ancestors_;
};

std::vector<ClipFiles> list_folder(const fs::path& folder, bool sequences, const Warn& warn) {
    FolderWalk walk(folder, sequences);
    if (const std::size_t count = walk.skipped.size(); count > 0) {
        walk.skipped.resize(std::min(count, most_skips_listed));
        warn(fmt::format("{}: skipped what is no picture or video: {}{}", folder.string(),
                         fmt::join(walk.skipped, ", "),
                         count > most_skips_listed ? fmt::format(" and {} more", count - most_skips_listed) : ""));
    }
    if (walk.inputs.empty()) fail(folder, "there is no picture or video in this folder");
    return std::move(walk.inputs);
}

/// A missing file stays in the list, and fails alone when it is read.
std::vector<ClipFiles> list_entry(const fs::path& path, bool sequences, const Warn& warn) {
    if (fs::is_directory(status_of(path))) return list_folder(path, sequences, warn);
    if (fs::is_other(status_of(path))) fail(path, "is a device or a pipe; name an ordinary file");
    return {file_input(path, path.filename(), kind_of(path))};
}

std::vector<ClipFiles> list_csv(const fs::path& list, bool sequences, const Warn& warn) {
    const std::vector<files::ListedPath> rows = files::read_list(list);
    const bool names_people = std::ranges::any_of(rows, [](const auto& row) { return !row.subject.empty(); });
    std::vector<ClipFiles> inputs;
    for (const auto& [line, path, subject] : rows) {
        for (ClipFiles& input : list_entry(path, sequences, warn)) {
            if (!subject.empty()) {
                input.subject = subject;
            } else if (names_people && input.path == path) {
                warn(fmt::format("{}, line {}: it has no subject, so the person is called `{}`, after the file",
                                 list.string(), line, input.subject));
            }
            inputs.push_back(std::move(input));
        }
    }
    return inputs;
}

/// Names clips that come from several places by their paths below the deepest folder that holds them all.
void name_from_common_folder(std::vector<ClipFiles>& inputs) {
    fs::path common = full_path(inputs.front().path).parent_path();
    for (const ClipFiles& input : inputs) {
        const fs::path folder = full_path(input.path).parent_path();
        while (*folder.lexically_relative(common).begin() == "..") common = common.parent_path();
    }
    for (ClipFiles& input : inputs) input.name = full_path(input.path).lexically_relative(common);
}

fs::path bare_name(const ClipFiles& input) { return fs::path(input.name).replace_extension(); }

}  // namespace

std::vector<ClipFiles> list_inputs(const std::vector<fs::path>& paths, bool sequences, const Warn& warn,
                                   const std::vector<std::string>& subjects) {
    if (!subjects.empty() && subjects.size() != paths.size())
        throw std::runtime_error(fmt::format("there are {} subjects for {} paths", subjects.size(), paths.size()));
    std::vector<ClipFiles> inputs;
    bool scattered = paths.size() > 1;
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const fs::path& path = paths[i];
        if (path.empty()) throw std::runtime_error("the input's name is empty");
        if (files::is_address(path.native()) || (files::is_stream(path) && !files::is_list(path))) {
            if (paths.size() > 1)
                fail(files::without_secrets(path.native()), "a stream cannot be one of several inputs");
            return {stream_input(path, subjects.empty() ? "" : subjects.front())};
        }
        std::error_code error;
        if (!fs::exists(fs::status(path, error)) && paths.size() == 1) fail(path, "cannot read it: " + error.message());
        const bool is_list = files::is_list(path);
        scattered |= is_list;
        for (ClipFiles& input : (is_list ? list_csv : list_entry)(path, sequences, warn)) {
            input.subject = files::normal_name(subjects.empty() ? input.subject : subjects[i]);
            inputs.push_back(std::move(input));
        }
    }
    if (inputs.empty()) throw std::runtime_error("no input is named");
    if (scattered) name_from_common_folder(inputs);
    return inputs;
}

References::References(const fs::path& path, bool sequences)
    : path_(path), clips_(list_inputs({path}, sequences, [](const std::string&) {})) {
    by_name_ = clips_.size() > 1 || clips_.front().path != path;
    std::ranges::stable_sort(clips_, {}, bare_name);
}

const ClipFiles& References::namesake_of(const ClipFiles& input) const {
    if (!by_name_) return clips_.front();
    const auto alike = std::ranges::equal_range(clips_, bare_name(input), {}, bare_name);
    const auto same = std::ranges::find(alike, input.name, &ClipFiles::name);
    if (same != alike.end()) return *same;
    if (alike.size() == 1) return alike.front();
    const std::string expected = path_ / input.name;
    fail(files::without_secrets(input.path.native()),
         alike.empty() ? fmt::format("has no reference: expected {}, with any extension", expected)
                       : fmt::format("could have {} or {} as its reference: expected {}", alike[0].name.string(),
                                     alike[1].name.string(), expected));
}

}  // namespace unshimmer::media
