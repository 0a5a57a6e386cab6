#include "cli/command.hpp"

#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <sstream>

#include "graph/faults.hpp"
#include "plugins/params.hpp"

namespace unshimmer::cli {
namespace {

namespace po = boost::program_options;

constexpr unsigned help_width = 110;

po::options_description describe(const std::vector<Option>& options) {
    po::options_description description("Options", help_width);
    for (const Option& option : options) {
        if (option.value.empty()) {
            description.add_options()(option.name.c_str(), option.help.c_str());
        } else {
            description.add_options()(option.name.c_str(), po::value<std::string>()->value_name(option.value),
                                      option.help.c_str());
        }
    }
    return description;
}

std::vector<po::option> parse(const std::vector<Option>& options, const std::vector<std::string>& words, bool strict) {
    // An abbreviation that works today would break when an option is added.
    constexpr int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    try {
        const po::options_description description = describe(options);
        po::command_line_parser parser(words);
        if (!strict) parser.allow_unregistered();
        return parser.options(description).style(style).run().options;
    } catch (const po::unknown_option& error) {
        std::vector<std::string> known;
        known.reserve(options.size());
        for (const Option& option : options) known.push_back("--" + option.long_name());
        const std::string typed = error.get_option_name();
        throw UnknownOption(graph::unknown_name("option", typed.substr(0, typed.find('=')), known));
    } catch (const po::error& error) {
        throw UsageError(error.what());
    }
}

Value checked_number(const Arguments& arguments, const std::string& name, plugins::ParamType type, Range range) {
    const auto typed = arguments.text(name);
    try {
        return typed ? plugins::checked_param({.type = type, .range = range}, plugins::parse_param(type, *typed))
                     : Value();
    } catch (const std::invalid_argument& error) {
        throw UsageError(fmt::format("--{}: {}", name, error.what()));
    }
}

}  // namespace

std::optional<std::string> Arguments::read(const Command& command, const std::vector<std::string>& words, bool strict) {
    auto operand = command.operands.begin();
    std::optional<std::string> surplus;
    for (const po::option& word : parse(declared_, words, strict)) {
        const std::string value = word.value.empty() ? "" : word.value.front();
        if (word.position_key >= 0) bare_words_.push_back(value);
        if (word.position_key < 0) {
            given_[word.string_key].push_back(value);
        } else if (operand != command.operands.end()) {
            given_[operand->name].push_back(value);
            if (operand->use != Option::repeated) ++operand;
        } else if (!surplus) {
            surplus = value;
        }
    }
    return surplus;
}

Arguments Arguments::partly(const Command& command, const std::vector<Option>& options,
                            const std::vector<std::string>& words) {
    Arguments arguments;
    arguments.declared_ = options;
    arguments.read(command, words, false);
    return arguments;
}

Arguments::Arguments(const Command& command, const std::vector<Option>& options, const std::vector<std::string>& words)
    : line_(words), declared_(options) {
    line_.insert(line_.begin(), command.name);
    const std::optional<std::string> surplus = read(command, words, true);
    if (has("help")) return;

    for (const Option& option : declared_) {
        const std::string name = option.long_name();
        if (option.required && !has(name) && !has(option.unless)) {
            const std::string guess = surplus ? fmt::format("; did you mean `--{} {}`?", name, *surplus) : "";
            throw UsageError(fmt::format("--{} {} is missing{}", name, option.value, guess));
        }
        if (option.use == Option::repeated || option.value.empty()) continue;
        if (all(name).size() > 1) throw UsageError(fmt::format("--{} is given more than once", name));
        if (text(name) == "") throw UsageError(fmt::format("--{} is empty", name));
    }
    if (surplus) throw UsageError(fmt::format("`{}` is one argument too many", *surplus));
    for (const Option& operand : command.operands) {
        if (operand.required && !has(operand.name)) throw UsageError(operand.value + " is missing");
    }
    declared_.insert(declared_.end(), command.operands.begin(), command.operands.end());
}

std::optional<std::string> Arguments::text(const std::string& name) const {
    return has(name) ? std::optional(given_.at(name).back()) : std::nullopt;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
    return has(name) ? given_.at(name) : std::vector<std::string>();
}

std::optional<double> Arguments::number(const std::string& name, double min, double max) const {
    return checked_number(*this, name, plugins::ParamType::number, {min, max}).as<std::optional<double>>();
}

std::optional<long> Arguments::integer(const std::string& name, long min, long max) const {
    const Range range{static_cast<double>(min), static_cast<double>(max)};
    return checked_number(*this, name, plugins::ParamType::integer, range).as<std::optional<long>>();
}

void Arguments::refuse_together(const std::string& name, std::initializer_list<const char*> others) const {
    for (const char* other : others) {
        if (has(name) && has(other)) throw UsageError(fmt::format("give --{} or --{}, not both", name, other));
    }
}

std::string usage_of(const Command& command) {
    std::string usage = "unshimmer " + command.name;
    for (const Option& operand : command.operands) {
        usage += operand.required ? " " + operand.value : " [" + operand.value + "]";
    }
    for (const Option& option : command.options) {
        if (option.required) usage += fmt::format(" --{} {}", option.long_name(), option.value);
    }
    return usage + " [OPTIONS]";
}

std::string help_for(const Command& command, const std::vector<Option>& options) {
    std::ostringstream help;
    help << command.summary << "\n\nUsage: " << usage_of(command) << '\n';
    for (const Option& operand : command.operands) help << fmt::format("  {:<12}{}\n", operand.value, operand.help);
    help << '\n' << describe(options) << "\nExamples:\n";
    for (const std::string& example : command.examples) help << "  unshimmer " << example << '\n';
    return help.str();
}

}  // namespace unshimmer::cli
