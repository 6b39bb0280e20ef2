"""A report's table as LaTeX that fits an A4 article. It needs only the booktabs package."""

from dataclasses import dataclass

from annotation.common.sameness import CONTROLS
from scoring.rendering.sections import Row
from scoring.rendering.table_fitting import Cell, Layout, fit, in_fewest_parts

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
        "±": r"$\pm$",
        "·": r"$\cdot$",
        "“": "``",
        "”": "''",
        "−": "$-$",
        "–": "--",
        "τ": r"$\tau$",
        "ρ": r"$\rho$",
        "α": r"$\alpha$",
        "’": "'",
    }
)


# LaTeX can hold only so many floats that wait for a page.
FLOATS_BEFORE_FLUSHING = 12


@dataclass(frozen=True)
class Caption:
    title: str
    # How to read the table.
    notes: list[str]

    def in_latex(self, part: int, parts: int) -> str:
        """Only the first part repeats the notes."""
        title = f"{self.title}." if parts == 1 else f"{self.title} (part {part} of {parts})."
        return _escaped(" ".join([title, *self.notes] if part == 1 else [title]))


def _escaped(text: str) -> str:
    return CONTROLS.sub(" ", text).translate(ESCAPES)


def _cell(stored: str | Row) -> Cell:
    if isinstance(stored, str):
        return Cell(stored)
    return Cell(stored["text"], stored.get("range", ""), is_number=True)


def _cell_in_latex(cell: Cell, layout: Layout, column: int) -> str:
    lines = [_escaped(line) for line in layout.lines_of(cell, column)]
    if len(lines) < 2 and not cell.interval:
        return "".join(lines)
    stacked = r"\\".join(lines)
    if cell.interval:
        stacked += rf"\\[-3pt]{{\tiny {_escaped(cell.interval)}}}\\[2pt]"
    return rf"\begin{{tabular}}[t]{{@{{}}{'r' if cell.is_number else 'l'}@{{}}}}{stacked}\end{{tabular}}"


def _float(
    header: list[Cell], rows: list[list[Cell]], columns: list[int], layout: Layout, caption: str
) -> list[str]:
    def row_in_latex(row: list[Cell]) -> str:
        return " & ".join(_cell_in_latex(row[column], layout, column) for column in columns) + r" \\"

    alignment = "".join("r" if header[column].is_number else "l" for column in columns)
    return [
        r"\begin{table}[htbp]",
        rf"\centering\{layout.font.command}\setlength{{\tabcolsep}}{{{layout.font.padding}pt}}",
        rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}",
        r"\toprule",
        row_in_latex(header),
        r"\midrule",
        *map(row_in_latex, rows),
        r"\bottomrule",
        r"\end{tabular}",
        # Names cannot be hyphenated, so the caption's lines need slack.
        rf"\sloppy\caption{{{caption}}}",
        r"\end{table}",
    ]


def latex_table(title: str, display: Row, note: str = "") -> str:
    """One that is too wide or too long for a page comes in several parts."""
    header = [Cell(column["text"], is_number=column["is_number"]) for column in display["header"]]
    rows = [[_cell(stored) for stored in row] for row in display["rows"]]
    notes = [note, *display.get("remarks", [])]
    if any(cell.interval for row in rows for cell in row) and "95%" not in note:
        notes.append("Small figures are 95% intervals.")
    caption = Caption(f"{title}: {display['caption']}", list(filter(None, notes)))

    header, rows = in_fewest_parts(header, rows)
    layout = fit(header, rows)
    parts = [(columns, page) for columns in layout.column_blocks for page in layout.pages(rows)]
    lines = [r"% Needs \usepackage{booktabs}"]
    for number, (columns, page) in enumerate(parts, 1):
        lines += _float(header, page, columns, layout, caption.in_latex(number, len(parts)))
        if number % FLOATS_BEFORE_FLUSHING == 0:
            lines.append(r"\clearpage")
    return "\n".join([*lines, ""])
