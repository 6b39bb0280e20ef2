"""A report's table as LaTeX. It needs the booktabs package."""

from typing import Any

ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "\n": " ",
        "−": "$-$",
        "–": "--",
        "τ": r"$\tau$",
        "ρ": r"$\rho$",
        "α": r"$\alpha$",
        "’": "'",
    }
)


def _cell(cell: str | dict[str, Any]) -> str:
    if isinstance(cell, str):
        return cell.translate(ESCAPES)
    text = cell["text"].translate(ESCAPES)
    text = rf"\textbf{{{text}}}" if cell.get("best") else text
    return rf"{text} {{\scriptsize ({cell['range'].translate(ESCAPES)})}}" if cell.get("range") else text


def latex_table(title: str, display: dict[str, Any]) -> str:
    header, *rows = (
        " & ".join(map(_cell, row)) + r" \\"
        for row in ([each["text"] for each in display["header"]], *display["rows"])
    )
    alignment = "".join("r" if each["is_number"] else "l" for each in display["header"])
    caption = _cell(f"{title}: {display['caption']}.")
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering\small",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        header,
    ]
    return "\n".join(
        [
            *lines,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            rf"\caption{{{caption}}}",
            r"\end{table}",
            "",
        ]
    )
