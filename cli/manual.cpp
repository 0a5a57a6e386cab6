#include "cli/manual.hpp"

#include <fmt/ranges.h>

#include "cli/options.hpp"
#include "graph/faults.hpp"

namespace unshimmer::cli {
namespace {

constexpr auto man_page_end = R"(.SH EXIT STATUS
.TP
0
Done, whatever \fBverify\fR or \fBidentify\fR decided.
.TP
1
An input failed or was damaged, or a replay differed.
.TP
2
A wrong command, graph or set-up. Nothing was written.
.TP
130
Interrupted.
.SH ENVIRONMENT
.TP
.B UNSHIMMER_PLUGIN_PATH
Folders of plugins, between colons, searched after \fB\-\-plugins\fR and before the built-in ones.
.TP
.B UNSHIMMER_MODELS
The folder of fetched models, in place of \fI$XDG_CACHE_HOME/unshimmer/models\fR.
.SH SEE ALSO
The manual, in the installation's \fIshare/doc/unshimmer\fR.
)";

constexpr auto completion_script = R"(# Completes unshimmer's commands and options, and leaves paths to bash.
_unshimmer() {{
    local typed=${{COMP_WORDS[COMP_CWORD]}} words=
    if [[ $COMP_CWORD == 1 || ${{COMP_WORDS[1]}} == help ]]; then
        words="{} help --help --version"
    elif [[ $typed == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}}
complete -o default -F _unshimmer unshimmer
)";

/// Text that roff prints as it is, even at the start of a line.
std::string roff(const std::string& text) {
    std::string escaped = "\\&";
    for (const char c : text) {
        escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : c == '`' ? "\\(ga" : std::string(1, c);
    }
    return escaped;
}

std::string entry_for(const Option& option) {
    const bool has_letter = option.name != option.long_name();
    const std::string flags = (has_letter ? fmt::format("-{}, --", option.name.back()) : "--") + option.long_name();
    return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(flags), roff(option.value), roff(option.help));
}

std::string section_for(const Command& command) {
    std::string text = fmt::format(".SS {}\n{}\n", roff(usage_of(command)), roff(command.summary));
    for (const Option& operand : command.operands) {
        text += fmt::format(".TP\n.I {}\n{}\n", roff(operand.value), roff(operand.help));
    }
    for (const Option& option : shown(options_of(command))) text += entry_for(option);
    text += ".PP\nExamples:\n.RS\n";
    for (const std::string& example : command.examples) text += roff("unshimmer " + example) + "\n.br\n";
    return text + ".RE\n";
}

}  // namespace

std::string man_page(const std::string& summary, const std::vector<Command>& commands) {
    std::string text = fmt::format(
        ".TH UNSHIMMER 1 \"\" \"unshimmer {}\"\n.nh\n.ad l\n.SH NAME\nunshimmer \\- {}\n"
        ".SH SYNOPSIS\n\\fBunshimmer\\fR \\fICOMMAND\\fR [\\fIARGUMENTS\\fR]\n"
        ".SH DESCRIPTION\nResults go to standard output, and progress and messages to standard error.\n"
        ".SH COMMANDS\n",
        UNSHIMMER_VERSION, summary);
    for (const Command& command : commands) text += section_for(command);
    return text + man_page_end;
}

std::string bash_completion(const std::vector<Command>& commands) {
    std::string cases;
    for (const Command& command : commands) {
        std::vector<std::string> flags;
        for (const Option& option : shown(options_of(command))) flags.push_back("--" + option.long_name());
        cases += fmt::format("            {}) words=\"{}\" ;;\n", command.name, fmt::join(flags, " "));
    }
    return fmt::format(completion_script, fmt::join(graph::names_of(commands), " "), cases);
}

}  // namespace unshimmer::cli
