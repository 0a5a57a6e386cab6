// Whatever is wrong with a file, its reader takes it or refuses it by name, and what it took can be used.

#include "tests/support/mutation.hpp"

#include <gmock/gmock.h>
#include <zlib.h>

#include <cstring>
#include <exiv2/xmp_exiv2.hpp>

#include "lib/face/track_table.hpp"
#include "lib/files/csv.hpp"
#include "lib/media/inputs.hpp"
#include "lib/media/picture/label.hpp"
#include "lib/media/picture/picture.hpp"
#include "lib/network/models/denoiser.hpp"
#include "lib/network/models/detector.hpp"
#include "lib/network/models/lttgan.hpp"
#include "lib/pairs/labels.hpp"
#include "lib/recognise/calibration/calibrate.hpp"
#include "lib/recognise/calibration/calibration_file.hpp"
#include "lib/recognise/describe/dlib_file.hpp"
#include "lib/recognise/evaluate/pairs.hpp"
#include "lib/recognise/gallery/index.hpp"
#include "tests/lib/recognise/people.hpp"
#include "tests/support/files.hpp"

namespace unshimmer {
namespace {

using namespace network;
using test::mutated;
using test::Random;

std::string bytes_of(auto number) { return {reinterpret_cast<const char*>(&number), sizeof number}; }

class Mutated : public testing::Test {
protected:
    /// Gives `read` a file of whatever `make` makes, many times.
    test::Survey survey(const std::function<std::string(Random&)>& make, const auto& read) const {
        return test::survey("mutant", [&](Random& random) { read(folder.write("mutant", make(random))); });
    }

    test::Survey survey(const std::string& sound, const auto& read) const {
        return survey([&](Random& random) { return mutated(sound, random); }, read);
    }

    test::TemporaryFolder folder;
};

TEST_F(Mutated, SafetensorsAreRefusedByNameOrRead) {
    const std::string sound =
        to_safetensors({"", {{"a", Tensor({2, 3}, 1.0F)}, {"b", Tensor({4}, 2.0F)}}}, Storage::fp16);
    std::uint64_t size = 0;
    std::memcpy(&size, sound.data(), sizeof size);
    const auto with_mutated_header = [&](Random& random) {
        const std::string header = mutated(sound.substr(sizeof size, size), random);
        return bytes_of(std::uint64_t{header.size()}) + header + sound.substr(sizeof size + size);
    };
    const auto read = [](const auto& path) { to_safetensors(read_safetensors(path), Storage::fp32); };
    EXPECT_SOUND(survey(with_mutated_header, read));
    EXPECT_THAT(survey(sound, read).first_unnamed, "");
}

/// Weights for a graph in which one tensor is lost, or has a side of another length, or an axis more or fewer.
Weights misshapen(const Graph& graph, Random& random) {
    Weights weights{"mutant"};
    for (const Term& term : graph.terms()) {
        if (term->operation == Operation::parameter) weights.tensors[term->name] = Tensor(term.shape(), 0.1F);
    }
    const auto chosen = std::next(weights.tensors.begin(), static_cast<int>(random() % weights.tensors.size()));
    Shape shape = chosen->second.shape();
    const std::uint64_t kind = random() % 8;
    if (kind == 0) shape.pop_back();
    if (kind == 1) shape.push_back(1);
    if (kind == 2) {  // empty, yet vast
        std::ranges::fill(shape, 1);
        shape.at(random() % shape.size()) = 1 << 30;
        shape.push_back(0);
    }
    if (kind > 3) shape.at(random() % shape.size()) = static_cast<int>(random() % 9);
    chosen->second = Tensor(shape, 0.1F);
    if (kind == 3) weights.tensors.erase(chosen);
    return weights;
}

TEST_F(Mutated, WeightsAreRefusedByNameOrMakeANetwork) {
    const auto survey_of = [](const Graph& sound, const std::function<void(const Weights&)>& load) {
        return test::survey("mutant", [&](Random& random) { load(misshapen(sound, random)); });
    };
    EXPECT_SOUND(survey_of(lttgan_graph({{4, 4, 2}, 3, 1}, 1), [](const Weights& weights) {
        OnnxModel(lttgan_graph(LttGanLayout::of(weights), 0), weights);
    }));
    EXPECT_SOUND(survey_of(denoiser_graph({16, 3, {2, 3, 4}, {1, 1, 1}}), [](const Weights& weights) {
        OnnxModel(denoiser_graph(DenoiserLayout::of(weights)), weights);
    }));
    EXPECT_SOUND(survey_of(detector_graph({2, {3, 4}, {1, 1}}, {1, 3, 16, 16}),
                           [](const Weights& weights) { detector_network(weights, Backend::opencv); }));
}

/// A convolution, an affine layer and a linear one as dlib writes them, with `number` to choose each integer.
std::string dlib_file(const std::function<std::int64_t(int)>& number) {
    std::string bytes;
    const auto put = [&](std::string_view layer, std::initializer_list<int> integers, int floats = 0) {
        if (!layer.empty()) bytes += std::string{'\1', static_cast<char>(layer.size())}.append(layer);
        for (const int integer : integers) {
            const std::int64_t value = number(integer);
            bytes += (value < 0 ? '\x88' : '\x08') + bytes_of(std::abs(value));
        }
        while (floats-- > 0) bytes += bytes_of(2.0F);
    };
    put("input_rgb_image_sized", {5, 0, 3, 1, 7, -1});
    put("con_4", {2, 26, 1, 1, 1}, 26);
    put("", {2, 2});
    put("affine_", {2, 4, 1, 1, 1}, 4);
    put("fc_2", {3, 2, 2, 2, 3, 1, 1}, 6);
    return bytes;
}

TEST_F(Mutated, DlibWeightsAreRefusedByNameOrRead) {
    const std::string sound = dlib_file(std::identity());
    const Weights weights = recognise::read_dlib(folder.write("sound", sound));
    EXPECT_EQ(weights.at("layer.0.weight").shape(), (Shape{2, 3, 2, 2}));
    EXPECT_EQ(weights.at("layer.0.bias").row().at<float>(0), 6);

    const auto with_awkward_integers = [](Random& random) {
        const std::vector<std::int64_t> awkward{0, -1, 1, 3, 13, 65536, 2147483647, 4294967298, 1LL << 62};
        return dlib_file([&](int right) { return random() % 16 == 0 ? awkward.at(random() % awkward.size()) : right; });
    };
    EXPECT_SOUND(survey(with_awkward_integers, recognise::read_dlib));
    EXPECT_SOUND(survey(sound, recognise::read_dlib));
}

TEST_F(Mutated, GalleriesAreRefusedByNameOrSearched) {
    test::People people(1, 4);
    recognise::Gallery gallery{{"toy", "print"}, people.pictures(3), {{"name", "file", "reason"}}};
    gallery.entries[1].raw = people.picture(1).signature;
    const std::string sound = to_bytes(gallery);
    const auto with_right_checksum = [&](Random& random) {
        const std::string body = mutated(sound.substr(0, sound.size() - sizeof(std::uint32_t)), random);
        return body + bytes_of(static_cast<std::uint32_t>(
                          crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size())));
    };
    EXPECT_SOUND(survey(with_right_checksum, [](const auto& path) {
        const recognise::Gallery read = recognise::read_gallery(path);
        if (!read.entries.empty()) recognise::Index(read.entries).search(read.entries.back().signature, 2);
    }));
}

TEST_F(Mutated, CalibrationsAreRefusedByNameOrGiveThresholds) {
    test::People people(1, 4);
    std::vector<recognise::Entry> faces = people.pictures(30);
    std::ranges::move(people.pictures(30), std::back_inserter(faces));
    const auto use = [&](const auto& path) {
        const auto read = recognise::read_calibration(path);
        const auto* cohorts = dynamic_cast<const recognise::CohortCalibration*>(read.get());
        const recognise::Standing face =
            read->standing_of({std::vector<float>(cohorts ? cohorts->loss.weights.size() - 3 : 4, 1), 0.02F});
        for (const double rate : {1.0, 0.5, 1e-9}) read->threshold(face, face, rate);
        read->miss_chance(face, face, 0.5F);
        read->likelihood_ratio(face, face, 0.5F);
    };
    EXPECT_SOUND(survey(to_json(recognise::calibrate(faces, 1)), use));
    EXPECT_SOUND(survey(test::read_file(test::source_file("tests/cli/stored/1.calibration.json")), use));
}

TEST_F(Mutated, CsvAndPairsFilesAreRefusedByNameOrRead) {
    EXPECT_SOUND(survey("name,file\r\n\"Ada, \"\"A\"\"\",a.png\n'=x,\"b\n.png\"\n", files::read_csv));
    EXPECT_SOUND(survey("1 2\nAda 1 2\n# two people\nAda\t1\tBob\t3\n", recognise::read_pairs));
}

TEST_F(Mutated, TablesOfTracksAndListsOfFilesAreRefusedByNameOrRead) {
    EXPECT_SOUND(survey("frame,track,x,y,width,height\n0,1,5,5,9,9\n1,1,6,5,9,9\n", face::read_table));
    folder.write("a.png", "");
    EXPECT_SOUND(test::survey("mutant.csv", [&](Random& random) {
        std::string list = mutated("path,subject\na.png,Ada\n", random);
        std::erase_if(list, [](char c) { return c == '/' || c == '\\'; });  // so that it names nothing elsewhere
        if (list.find("..") == std::string::npos)
            media::list_inputs({folder.write("mutant.csv", list)}, false, [](auto&) {});
    }));
}

TEST_F(Mutated, LabelsAreRefusedByNameOrRead) {
    folder.write("a.png", "");
    EXPECT_SOUND(test::survey("faces.json", [&](Random& random) {
        folder.write("faces.json",
                     mutated(R"({"a.png": [[1, 2, 30, 40, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 1]]})", random));
        pairs::read_labels(folder.path());
    }));
}

TEST_F(Mutated, PicturesAreRefusedByNameOrReadAndWrittenAgain) {
    media::Picture picture{cv::Mat(4, 4, CV_8UC3, cv::Scalar(9, 99, 199))};
    picture.metadata.xmp = media::labelled_xmp("");
    const media::Warn unheard = [](const std::string&) {};
    for (const char* name : {"mutant.png", "mutant.jpg", "mutant.webp", "mutant.tif"}) {
        EXPECT_SOUND(survey(encode_picture(name, picture, {}, unheard), [&](const auto& path) {
            encode_picture(name, media::read_picture(path, unheard), {}, unheard);
        })) << name;
    }
    Exiv2::XmpParser::terminate();  // which frees its table of namespaces, so that only real leaks are left
}

}  // namespace
}  // namespace unshimmer
