#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commands/usage_error.hpp"

namespace unshimmer::cli {

enum ExitStatus { done = 0, input_failed = 1, wrong_command = 2, interrupted = 130 };

/// An option, or an argument that is known by its position.
struct Option {
    enum Use {
        setting,  ///< it sets a parameter of the graph
        own,      ///< the command reads it
        repeated  ///< as `own`, any number of times
    };

    std::string name;   ///< "output", or "output,o" with a short form
    std::string value;  ///< what the help calls its value; empty for a switch
    std::string help;
    Use use = setting;
    bool required = false;
    std::string parameter = long_name();  ///< the one that a `setting` sets
    bool shown = true;                    ///< in the help
    std::string unless;                   ///< another option, with which a `required` one may be left out

    std::string long_name() const { return name.substr(0, name.find(',')); }
};

class Arguments;

struct Command {
    std::string name;
    std::string summary;

    /// The built-in graphs that it may run, whose parameters are its options too; or "" for the one that the user
    /// names.
    std::vector<std::string> graphs;
    std::vector<Option> operands;
    std::vector<Option> options;
    std::vector<std::string> listed;    ///< the parameters that its help shows
    std::vector<std::string> examples;  ///< each follows "unshimmer "
    int (*run)(const Arguments&) = nullptr;
};

using commands::UsageError;

class UnknownOption : public UsageError {
public:
    using UsageError::UsageError;
};

/// What was typed for a command's options and operands, by their long names.
class Arguments {
public:
    /// Throws UsageError.
    Arguments(const Command& command, const std::vector<Option>& options, const std::vector<std::string>& words);

    /// A first look, before all of the options are known. It passes over the others, and demands none.
    static Arguments partly(const Command& command, const std::vector<Option>& options,
                            const std::vector<std::string>& words);

    bool has(const std::string& name) const { return given_.contains(name); }
    std::optional<std::string> text(const std::string& name) const;
    std::vector<std::string> all(const std::string& name) const;

    /// Throws UsageError unless it is a number in that range.
    std::optional<double> number(const std::string& name, double min, double max) const;
    std::optional<long> integer(const std::string& name, long min, long max) const;

    /// Throws UsageError if that option is given with any of the others.
    void refuse_together(const std::string& name, std::initializer_list<const char*> others) const;

    /// The command's name, and all that was typed after it.
    const std::vector<std::string>& line() const { return line_; }

    /// Those that are no option, and no known option's value.
    const std::vector<std::string>& bare_words() const { return bare_words_; }

    /// The command's operands and options.
    const std::vector<Option>& declared() const { return declared_; }

private:
    Arguments() = default;

    /// Gives the first word that is one too many.
    std::optional<std::string> read(const Command& command, const std::vector<std::string>& words, bool strict);

    std::vector<std::string> line_, bare_words_;
    std::vector<Option> declared_;
    std::map<std::string, std::vector<std::string>> given_;
};

/// As in "unshimmer enrol INPUT --output FILE [OPTIONS]".
std::string usage_of(const Command& command);

std::string help_for(const Command& command, const std::vector<Option>& options);

}  // namespace unshimmer::cli
