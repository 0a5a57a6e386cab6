#include "lib/media/inputs.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "lib/files/csv.hpp"
#include "lib/files/order.hpp"
#include "lib/media/picture/picture.hpp"
#include "lib/media/video/container.hpp"

namespace unshimmer::media {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t most_skips_listed = 20;

enum class Kind { picture, video, unknown };

bool extension_in(const fs::path& path, std::string_view list) {
    return path.has_extension() && list.find(extension_of(path) + ' ') != std::string_view::npos;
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

fs::path full_path(const fs::path& path) { return (fs::absolute(path) / "").lexically_normal().parent_path(); }

class FolderWalk {
public:
    FolderWalk(const fs::path& root, bool sequences) : root_(root), sequences_(sequences) { visit({}); }

    std::vector<ClipFiles> inputs;
    std::vector<std::string> skipped;

private:
    static std::vector<fs::path> sorted_names(const fs::path& folder) {
        std::error_code error;
        std::vector<fs::path> names;
        for (const auto& entry : fs::directory_iterator(folder, error)) {
            if (!entry.path().filename().native().starts_with('.')) names.push_back(entry.path().filename());
        }
        if (error) fail(folder, "cannot read it: " + error.message());
        std::ranges::sort(names, files::listed_before);
        return names;
    }

    void visit(const fs::path& subfolder) {
        const fs::path folder = subfolder.empty() ? root_ : root_ / subfolder;
        const fs::path real = fs::canonical(folder);
        if (std::ranges::count(ancestors_, real) > 0) return;  // a link that leads back up
        ancestors_.push_back(real);

        std::vector<fs::path> frames;
        for (const fs::path& name : sorted_names(folder)) {
            const fs::path path = folder / name;
            std::error_code broken_link;
            if (fs::is_directory(path, broken_link)) {
                visit(subfolder / name);
            } else if (const Kind kind = fs::is_other(path, broken_link) ? Kind::unknown : kind_of(path);
                       kind == Kind::unknown) {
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
    if (fs::is_directory(path)) return list_folder(path, sequences, warn);
    if (fs::is_other(path)) fail(path, "is a device or a pipe; name an ordinary file");
    return {file_input(path, path.filename(), kind_of(path))};
}

/// The columns of a list, which a header may give in any order and among others.
struct Columns {
    std::size_t path = 0;
    std::size_t subject = 1;

    static Columns named_in(const std::vector<std::string>& header) {
        const auto find = [&](std::initializer_list<const char*> names, std::size_t otherwise) {
            for (const char* name : names) {
                for (std::size_t i = 0; i < header.size(); ++i) {
                    if (strcasecmp(header[i].c_str(), name) == 0) return i;
                }
            }
            return otherwise;
        };
        const std::size_t path = find({"path", "file", "filename", "photo", "picture", "image", "clip", "video"}, 0);
        const std::size_t other = path == 0 ? 1 : 0;
        const std::size_t subject = find({"subject", "person", "name"}, other);
        return {path, subject == path ? other : subject};
    }
};

/// Where a path that is typed in a list leads. Backslashes separate folders, unless a file has them in its name.
fs::path listed_path(const fs::path& list, std::string typed) {
    const fs::path folder = (typed == "-" ? fs::absolute(list) : list).parent_path();
    if (!fs::exists(folder / typed)) std::ranges::replace(typed, '\\', '/');
    return folder / typed;
}

/// Of a first row, whose first field would lead to `path`.
bool is_header(const std::vector<std::string>& fields, const fs::path& path) {
    return !path.has_extension() && (!fs::exists(path) || Columns::named_in(fields).path > 0);
}

std::vector<ClipFiles> list_csv(const fs::path& list, bool sequences, const Warn& warn) {
    std::vector<ClipFiles> inputs;
    Columns columns;
    bool is_first = true;
    for (auto [line, fields] : files::read_csv(list)) {
        fields.resize(std::max({fields.size(), columns.path + 1, columns.subject + 1}));
        const fs::path path = listed_path(list, fields[columns.path]);
        if (fields[0].starts_with('#') && !fs::exists(listed_path(list, fields[0]))) continue;
        if (std::exchange(is_first, false) && is_header(fields, path)) {
            columns = Columns::named_in(fields);
            continue;
        }
        if (fields[columns.path].empty()) fail(list, fmt::format("line {} has no path; a row is path,subject", line));
        for (ClipFiles& input : list_entry(path, sequences, warn)) {
            if (!fields[columns.subject].empty()) input.subject = fields[columns.subject];
            inputs.push_back(std::move(input));
        }
    }
    if (inputs.empty()) fail(list, "lists no file; a row is path,subject");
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
        if (files::is_standard_stream(path)) {
            if (paths.size() > 1) fail(path, "standard input cannot be one of several inputs");
            if (isatty(STDIN_FILENO) != 0) fail(path, "standard input is a terminal; pipe a video into it");
            return {{path, "stdin.y4m", "stdin"}};
        }
        std::error_code error;
        if (!fs::exists(fs::status(path, error)) && paths.size() == 1) fail(path, "cannot read it: " + error.message());
        const bool is_list = extension_of(path) == ".csv" && !fs::is_directory(path);
        scattered |= is_list;
        for (ClipFiles& input : (is_list ? list_csv : list_entry)(path, sequences, warn)) {
            if (!subjects.empty()) input.subject = subjects[i];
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
    fail(input.path, alike.empty() ? fmt::format("has no reference: expected {}, with any extension", expected)
                                   : fmt::format("could have {} or {} as its reference: expected {}",
                                                 alike[0].name.string(), alike[1].name.string(), expected));
}

}  // namespace unshimmer::media
