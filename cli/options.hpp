#pragma once

#include "cli/command.hpp"

/// The options that more than one command has.
namespace unshimmer::cli::option {

inline const Option input{"input", "INPUT", "a picture, a video or a folder of them", Option::setting, true};
inline const Option output{"output,o", "OUTPUT", "the file or folder to write", Option::setting, true};
inline const Option overwrite{"overwrite", "", "replace outputs that exist"};
inline const Option resume{"resume", "", "leave finished outputs alone, and make the rest"};
inline const Option codec{"codec", "NAME", "a libav video encoder (default: H.264, where the container takes it)"};
inline const Option quality{"quality", "N", "the encoder's CRF (default 16), or a picture's quality"};
inline const Option lossless{"lossless", "", "write video as FFV1"};

inline const Option start{"start", "N", "the first frame to read, counted from 0"};
inline const Option end{"end", "N", "the first frame not to read"};
inline const Option exclude_frames{"exclude-frames", "LIST", "frames to drop, such as 3,10-20"};
inline const Option shard{"shard", "I/N", "take only share I of N of the input's files, counted from 1"};
inline const Option sequence{"sequence", "", "read the pictures of each folder as one video"};
inline const Option stream{"stream", "N", "which of a file's video streams to read, counted from 0"};
inline const Option pixel_aspect{"pixel-aspect", "X", "a pixel's width over its height, where the file does not say"};
inline const Option rate{"rate", "FPS", "the frame rate of such a video (default 25)"};

inline const Option roi{"roi", "X,Y,W,H", "look for faces only in this region"};
inline const Option box{"box", "X,Y,W,H", "take only the face that is here in the first frame, even if none is found"};
inline const Option track{"track", "N[,N...]", "take only these tracks"};
inline const Option faces_from{"faces-from", "PATH",
                               "detect nothing: read the tracks from an --export folder or a CSV"};
inline const Option export_to{"export", "DIR",
                              "also write the tracks as CSV, their crops, and their embeddings as .npy"};

inline const Option model{"model", "FILE", "the restorer's weights, or an ONNX file"};
inline const Option detector{"detector", "FILE", "the detector's weights, or a YuNet-style ONNX file"};
inline const Option recogniser{"recogniser", "FILE",
                               "range-1, dlib, mbf or a model file (default: the gallery's, or else range-1)"};
inline const Option precision{"precision", "NAME",
                              "auto, fp32, bf16 or portable (default: bf16 where the processor has it, fp16 on a GPU)"};

inline const Option graph{"graph", "FILE", "a graph to run in place of the command's own", Option::own};
inline const Option set{"set", "NAME=VALUE", "set a graph's parameter, or NODE.PARAMETER", Option::repeated};
inline const Option plugins{"plugins", "DIR", "look for plugins here first", Option::repeated};
inline const Option threads{"threads", "N", "how many threads compute (default: one for each core)", Option::own};
inline constexpr long max_threads = 256, max_streams = 32;
inline const Option json{"json", "", "print the result as one JSON object", Option::own};
inline const Option help{"help,h", "", "show this help", Option::own};

/// Those of every command that runs a graph, but for any that it declares itself.
inline const std::vector<Option> of_session{
    json,
    threads,
    {"seed", "N", "the seed of every random number (default 0)", Option::own},
    {"device", "NAME", "cpu (the default), cuda or cuda:N; see `unshimmer devices`", Option::own},
    {"streams", "N", "how many streams a GPU works on at once (default 4)", Option::own},
    set,
    plugins,
    {"report", "FILE.json", "record all that is needed to check and replay the run; implies fp32", Option::own},
    {"html", "FILE.html", "write one page with each track's pictures and candidates", Option::own},
    {"trace", "FILE.json", "write a Chrome trace of every call to a node", Option::own},
    {"times", "", "print the time spent in each node", Option::own}};

}  // namespace unshimmer::cli::option
