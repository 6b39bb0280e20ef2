"""The reports: from a fresh import, after one more submission, and on ten times the data."""

import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.support.measuring import peak_memory, report, seconds
from benchmarks.support.sites import installation, use_in_this_process
from benchmarks.support.texts import ORT, TRANSLATIONS

FILES = ("ort_human.json", "ort_wmt.json")


def multiplied(folder: Path, times: int) -> list[Path]:
    """Each copy's texts end in a word of its own, so that no score can be reused."""

    def marked(value: Any, copy: int, key: str = "") -> Any:
        if isinstance(value, dict):
            # The references stand under their own names, and are texts all the same.
            return {name: marked(part, copy, "tgt" if key == "ref" else name) for name, part in value.items()}
        if isinstance(value, list):
            return [marked(part, copy) for part in value]
        is_text = key in ("doc", "source", "src", "orig", "done", "tgt") and isinstance(value, str) and value
        return f"{value.strip()} c{copy}" if is_text and copy else value

    for name in FILES:
        entries = json.loads((ORT / name).read_bytes())
        (folder / name).write_text(
            json.dumps([entry for copy in range(times) for entry in marked(entries, copy)])
        )
    return [folder / name for name in FILES]


def as_a_worker(files: list[str]) -> None:
    """Prints its figures as JSON.

    The sample project goes first, as any earlier job would, to load the libraries.
    """
    with installation() as site:
        site.run("import", "study", *files)
        site.run("demo")
        use_in_this_process(site)
        from annotation.projects.lifecycle import project_called
        from scoring.models import MAIN_KINDS
        from tests.support import studies

        studies.analyse(project_called("demo"))
        project = project_called("study")
        figures: dict[str, float] = {
            kind: seconds(partial(studies.analyse, project, kind)) for kind in MAIN_KINDS
        }
        figures["all"] = sum(figures.values())
        studies.analyse(project, "figures")
        member = studies.add_translator(project, expertise="student")
        studies.assign(project, [member], TRANSLATIONS)
        assignment = member.assignments.first()
        studies.enter(
            assignment,
            {
                f"edit/{position}/{number}": f"Nové znění {position} {number}."
                for position in range(1, 9)
                for number in range(1, 5)
            },
        )
        studies.rate(assignment, lambda name, position, number: number)
        started = time.process_time()
        for kind in list(project.jobs.filter(state="queued").order_by("id").values_list("kind", flat=True)):
            figures[f"{kind} after a submission"] = seconds(partial(studies.analyse, project, kind))
        figures["CPU after a submission"] = time.process_time() - started
        figures["again"] = seconds(partial(studies.analyse, project, "references"))
        figures["memory"] = peak_memory(os.getpid())
        client = studies.account_client(project)
        for page in ("results", "ranking", "ratings", "references"):
            figures[f"{page} page"] = seconds(
                partial(client.get, studies.url(page, project), headers={"Host": "localhost"}), 7
            )
        print(json.dumps(figures))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = [sys.executable, "-m", "benchmarks.reports"]
        once, tenfold = (
            json.loads(subprocess.check_output([*program, *multiplied(Path(folder), times)]))
            for times in (1, 10)
        )
    report("All reports, from a fresh import", once["all"], "s", at_most=15)
    report("  the reference report", once["references"], "s", at_most=5)
    report("  ten times the data", tenfold["all"], "s")
    report("  its peak memory", tenfold["memory"], "MB", at_most=1024)
    report("One more submission: worker CPU", once["CPU after a submission"], "s", at_most=2)
    report("  the ranking is current after", once["ranking after a submission"], "s", at_most=2)
    report("  ten times the data: worker CPU", tenfold["CPU after a submission"], "s", at_most=10)
    report("  the ranking is current after", tenfold["ranking after a submission"], "s", at_most=10)
    report("The reference report, once someone then reads it", once["again"], "s", at_most=3)
    for page in ("results", "ranking", "ratings", "references"):
        report(f"The {page} page", 1000 * once[f"{page} page"], "ms", at_most=200)


if __name__ == "__main__":
    if sys.argv[1:]:
        as_a_worker(sys.argv[1:])
    else:
        main()
