// A plugin as a third party would write it.

#include <unshimmer/plugin.hpp>

using namespace unshimmer;

/// Multiplies each face's score, and fails on one that has none.
struct Weigh {
    static constexpr auto name = "weigh";
    Param<double> amount{"amount", 1.0, {0.0, 5.0}, "how much to multiply by"};
    EachFace faces{needs("score")};

    Face process(const Face& face) const { return face.with("score", face.get<double>("score") * amount); }
};

/// Sums a window, and keeps a total for each clip.
struct Sum {
    static constexpr auto name = "sum";
    Param<int> reach{"reach", required, {0, 9}, "how far to look each way", "ticks"};
    Param<std::optional<double>> limit{"limit", std::nullopt, {0, 100}, "the largest sum allowed"};
    Param<std::string> fault{"fault", "exception", one_of("exception", "integer"), "what to throw past the limit"};
    Input in{"in", "number"};
    Output out{"out", "number"};

    Window window() const { return {reach, reach}; }
    double open(Call& /*call*/) const { return 0; }

    void process(double& total, Call& call) const {
        double sum = 0;
        for (int offset = -call.past(); offset <= call.future(); ++offset) sum += call.get(in, offset).as<double>();
        if (*limit && sum > **limit) {
            if (*fault == "integer") throw 1;
            throw std::runtime_error("too much");
        }
        total += sum;
        call.count("sums");
        call.set(out, sum);
    }

    void close(double& total, Call& call) const {
        call.note(call.ending() == Ending::complete ? "total" : "total so far", total);
    }
};

UNSHIMMER_PLUGIN("example", Weigh, Sum)
