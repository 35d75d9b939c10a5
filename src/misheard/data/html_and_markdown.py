"""A result's sections as Markdown for a pull request, LaTeX for a paper, or HTML for a notebook."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable

from misheard.data.escape import for_terminal
from misheard.data.tables import Best, Code, Section, Table, without_columns

# Tints that show on light and dark notebooks alike.
_TINTS = {"C": "transparent", "S": "#e69f0044", "D": "#cc79a744", "I": "#56b4e944"}
_NAMED = {
    "\\": "backslash",
    "~": "asciitilde",
    "^": "asciicircum",
    "<": "less",
    ">": "greater",
    "|": "bar",
}
# After the end of a row, a bracket or a star would be read as part of that command.
_LATEX = str.maketrans(
    {sign: rf"\text{name}{{}}" for sign, name in _NAMED.items()}
    | {sign: rf"\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[*"}
)
_COLUMN = "padding:0 .25em;border-radius:4px;text-align:center"
_WRAPPING = "display:flex;flex-wrap:wrap;gap:.4em .1em"


def as_markdown(sections: Iterable[Section]) -> str:
    parts = []
    for section in without_columns(sections):
        if isinstance(section, Table):
            rule = [":--" if side == "<" else "--:" for side in section.layout]
            header, *rows = (
                [_indent(cell) + _bold("**{}**", cell, _literal(cell)) for cell in row]
                for row in (section.header, *section.rows)
            )
            parts.append("\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows)))
        elif isinstance(section, Code):
            parts.append(f"    {section}")
        else:
            parts.append("  \n".join(map(_literal, section.split("\n"))))
    return "\n\n".join(parts)


def _bold(form: str, cell: object, text: str) -> str:
    return form.format(text) if isinstance(cell, Best) else text


def _indent(cell: object) -> str:
    """A nested row's leading spaces, as entities, which are neither trimmed nor collapsed."""
    text = str(cell)
    return "&ensp;" * (len(text) - len(text.lstrip(" ")))


def _literal(value: object) -> str:
    """Text that cannot become markup, a link, a mention or a reference to an issue."""
    text = re.sub(
        r"[\\`*_\[\]<>|&~$#!]|^[-+=]|(?<=www)\.|:(?=//|\w+:)",
        r"\\\g<0>",
        for_terminal(str(value)).strip(),
    )
    return text.replace("@", "@\u200b")


def as_latex(sections: Iterable[Section]) -> str:
    """Tables for the package booktabs. Sentences become comments."""
    parts = []
    for section in without_columns(sections):
        if isinstance(section, Table):
            header, *rows = (
                " & ".join(map(_latex_cell, row)) + r" \\"
                for row in (section.header, *section.rows)
            )
            sides = section.layout.replace("<", "l").replace(">", "r")
            lines = rf"\begin{{tabular}}{{{sides}}}", r"\toprule", header, r"\midrule", *rows
            parts.append("\n".join([*lines, r"\bottomrule", r"\end{tabular}"]))
        else:
            parts.append(
                "\n".join(f"% {for_terminal(x)}".replace("^^", "^ ^") for x in section.split("\n"))
            )
    return "\n\n".join(parts)


def _latex_cell(cell: object) -> str:
    """An interval goes below its figure, since a page is narrower than a terminal."""
    text = for_terminal(str(cell)).translate(_LATEX)
    estimate = re.fullmatch(r"([-\d.]+) \(([-\d.]+ \w+ [-\d.]+)\)", text)
    figure = _bold(r"\textbf{{{}}}", cell, estimate[1] if estimate else text)
    if not estimate:
        return figure
    return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{figure}\\[-3pt]\tiny {estimate[2]}\end{{tabular}}"


def as_html(sections: Iterable[Section]) -> str:
    parts = []
    for section in without_columns(sections):
        if isinstance(section, Table):
            head = _row("th", section.header, section.layout)
            body = "".join(_row("td", row, section.layout) for row in section.rows)
            parts.append(f"<table><thead>{head}</thead><tbody>{body}</tbody></table>")
        elif isinstance(section, Code):
            parts.append(f"<pre>{_escape(section)}</pre>")
        else:
            parts.append(f'<p style="white-space:pre-wrap">{_escape(section)}</p>')
    return _container("".join(parts))


def alignment_html(steps: Iterable[tuple[str, str | None, str | None]]) -> str:
    columns = (
        f'<span style="{_COLUMN};background:{_TINTS[op]}">'
        f"<bdi>{_escape(ref or '∗')}</bdi><br><bdi>{_escape(hyp or '∗')}</bdi><br>"
        f"<small>{'&nbsp;' if op == 'C' else op}</small></span>"
        for op, ref, hyp in steps
    )
    return _container(f'<div dir="auto" style="{_WRAPPING}">{"".join(columns)}</div>')


def _container(inner: str) -> str:
    """Notebooks would otherwise typeset whatever stands between two dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{inner}</div>'


def _row(tag: str, cells: Iterable[object], layout: str) -> str:
    sides = ("left" if side == "<" else "right" for side in layout)
    texts = (_indent(cell) + _bold("<b>{}</b>", cell, _escape(cell).lstrip(" ")) for cell in cells)
    pairs = zip(texts, sides, strict=True)
    return "<tr>{}</tr>".format(
        "".join(f'<{tag} style="text-align:{side}">{text}</{tag}>' for text, side in pairs)
    )


def _escape(value: object) -> str:
    return html.escape(str(value))
