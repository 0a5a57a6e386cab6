#include "cli/evidence/html.hpp"

#include <fmt/format.h>

#include "lib/files/base64.hpp"

namespace unshimmer::cli::html {
namespace {

constexpr auto style = R"css(
:root { font: 15px/1.45 system-ui, sans-serif; color: #111; background: #fff; }
body { max-width: 66rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1, h2, h3 { margin: 0 0 .4rem; line-height: 1.25; break-after: avoid; }
h2 { margin-top: 1.4rem; padding-top: .7rem; border-top: 1px solid #999; font-size: 1.25rem; }
h3 { font-size: 1.05rem; }
h2, h3, code, bdi { white-space: pre-wrap; }
p { margin: .35rem 0; }
code { font-size: .85rem; }
mark { padding: 0 .3rem; border: 1px solid; background: #fe8; font-weight: bold; }
table { margin: .4rem 0; border-collapse: collapse; }
td, th { padding: .12rem .9rem .12rem 0; text-align: left; vertical-align: baseline; font-variant-numeric: tabular-nums; }
th { white-space: nowrap; }
.answer { margin: .8rem 0; padding: .5rem .9rem; border: 2px solid; }
.answer strong { font-size: 1.3rem; }
article { margin: 1rem 0; }
.faces { display: grid; grid-template-columns: repeat(auto-fill, minmax(max(9rem, 22%), 1fr)); gap: .7rem; margin: .6rem 0; }
.beside { display: flex; flex-wrap: wrap; gap: .7rem; margin: .6rem 0; }
.beside > * { flex: 1 1 18rem; }
figure { margin: 0; }
figcaption { margin-top: .15rem; font-size: .85rem; }
img, input { display: block; width: 100%; margin: 0; }
.whole { flex: 0 1 auto; max-width: max(49%, 18rem); }
.whole img { width: auto; max-width: 100%; max-height: 19rem; }
.reference .whole { max-width: 17rem; }
.reference .whole img { max-height: 11rem; }
.wipe { position: relative; }
.wipe img + img { position: absolute; inset: 0; clip-path: inset(0 0 0 var(--split, 0%)); }
.absent { display: grid; place-content: center; aspect-ratio: 1; padding: .5rem; box-sizing: border-box; border: 1px dashed; font-size: .85rem; }
@page { margin: 16mm; @bottom-right { content: "Page " counter(page) " of " counter(pages); font: 8pt system-ui, sans-serif; } }
@media print {
  :root { font-size: 9.5pt; }
  body { max-width: none; margin: 0; padding: 0; }
  input, .screen { display: none; }
  .wipe img + img { clip-path: none; }
  .finding, figure, tr, .answer, .beside { break-inside: avoid; }
  .whole img { max-height: 16rem; }
  h2 + table, h2 + p { break-after: avoid; }
}
)css";

constexpr auto script =
    R"js(addEventListener("input", e => e.target.parentNode.style.setProperty("--split", e.target.value + "%"));)js";

}  // namespace

std::string escaped(std::string_view text) {
    std::string html;
    for (const char c : text) {
        const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
        html += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
    }
    return html;
}

std::string document(const std::string& title, const std::string& body) {
    return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{0}</title>
<style>{1}</style>
<script>{2}</script>
<h1>{0}</h1>
{3}</html>
)",
                       title, style, script, body);
}

std::string image(const std::string& bytes, const std::string& description) {
    return fmt::format(R"(<img alt="{}" src="data:image/{};base64,{}">)", description,
                       bytes.starts_with("\x89PNG") ? "png" : "jpeg", files::to_base64(bytes));
}

std::string figure(const std::string& content, const std::string& caption, const char* kind) {
    return fmt::format("<figure class=\"{}\">{}<figcaption>{}</figcaption></figure>\n", kind, content, caption);
}

std::string wipe(const std::string& left, const std::string& right) {
    return fmt::format(
        R"(<div class="wipe">{}{}</div><input type="range" value="0" aria-label="wipe between the two">)", left, right);
}

std::string facts(const std::vector<Row>& rows) {
    std::string html = "<table>\n";
    for (const auto& [name, value] : rows) {
        if (!value.empty()) html += fmt::format("<tr><th>{}<td>{}\n", name, value);
    }
    return html + "</table>\n";
}

}  // namespace unshimmer::cli::html
