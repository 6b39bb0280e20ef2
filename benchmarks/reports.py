"""The reports: from a fresh import, after one more submission, and on ten times the data."""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.support.measuring import peak_memory, report, seconds
from benchmarks.support.sites import installation, use_in_this_process
from benchmarks.support.texts import ORT, TRANSLATIONS

FILES = ("ort_human.json", "ort_wmt.json")
MANY_REFERENCES = "--many-references"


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


def cpu_seconds(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return time.process_time() - started


def many_references(folder: Path, systems: int = 30, references: int = 60) -> list[Path]:
    """The public study's 160 segments, in versions that each have some of their words replaced."""
    generator = random.Random(1)
    entries = json.loads((ORT / "ort_wmt.json").read_bytes())
    words = [word for entry in entries for word in entry["ref"]["R1"].split()]
    noise = {f"system-{number}": 0.2 + number / 100 for number in range(systems)}
    noise |= {f"reference-{number}": 0.1 + number / 300 for number in range(references)}
    texts = [["document", "source", *noise]]
    scores = [["document", "segment", "system", "score"]]
    for place, entry in enumerate(entries):
        document, position = divmod(place, 8)
        texts.append([f"doc{document}", f"Source {place}."])
        for name, share in noise.items():
            original = entry["ref"]["R1"].split()
            version = [generator.choice(words) if generator.random() < share else word for word in original]
            texts[-1].append(" ".join(version))
            if name.startswith("system"):
                score = round(generator.gauss(100 - 100 * share, 15))
                scores.append([f"doc{document}", str(position + 1), name, str(score)])
    for name, rows in (("texts.csv", texts), ("scores.csv", scores)):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return [folder / "texts.csv", folder / "scores.csv"]


def with_many_references(folder: Path) -> None:
    """Prints its figures as JSON."""
    with installation() as site:
        for file in many_references(folder):
            site.run("import", "study", str(file), "--source-lang", "en", "--target-lang", "cs")
        use_in_this_process(site)
        from annotation.projects.lifecycle import project_called
        from tests.support import studies

        project = project_called("study")
        project.translations.filter(name__startswith="system").update(kind="machine")
        took = cpu_seconds(partial(studies.analyse, project, "references"))
        print(json.dumps({"references": took, "memory": peak_memory(os.getpid())}))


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
            kind: cpu_seconds(partial(studies.analyse, project, kind)) for kind in MAIN_KINDS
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
        figures["again"] = cpu_seconds(partial(studies.analyse, project, "references"))
        figures["memory"] = peak_memory(os.getpid())
        client = studies.account_client(project)
        for page in ("results", "ranking", "ratings", "references"):
            figures[f"{page} page"] = seconds(
                partial(client.get, studies.url(page, project), headers={"Host": "localhost"}), 7
            )
        print(json.dumps(figures))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # As the `ortolan` command sets it for a worker.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        program = [sys.executable, "-m", "benchmarks.reports"]
        once, tenfold = (
            json.loads(subprocess.check_output([*program, *multiplied(Path(folder), times)]))
            for times in (1, 10)
        )
        wide = json.loads(subprocess.check_output([*program, MANY_REFERENCES, folder]))
    report("All reports, from a fresh import: CPU", once["all"], "s", at_most=15)
    report("  the reference report", once["references"], "s", at_most=5)
    report("  ten times the data", tenfold["all"], "s")
    report("  its peak memory", tenfold["memory"], "MB", at_most=1024)
    report("The reference report, 30 systems and 60 references", wide["references"], "s", at_most=60)
    report("  its peak memory", wide["memory"], "MB", at_most=1024)
    report("One more submission: worker CPU", once["CPU after a submission"], "s", at_most=2)
    report("  the ranking is current after", once["ranking after a submission"], "s", at_most=2)
    report("  ten times the data: worker CPU", tenfold["CPU after a submission"], "s", at_most=10)
    report("  the ranking is current after", tenfold["ranking after a submission"], "s", at_most=10)
    report("The reference report, once someone then reads it", once["again"], "s", at_most=3)
    for page in ("results", "ranking", "ratings", "references"):
        report(f"The {page} page", 1000 * once[f"{page} page"], "ms", at_most=200)


if __name__ == "__main__":
    if MANY_REFERENCES in sys.argv:
        with_many_references(Path(sys.argv[-1]))
    elif sys.argv[1:]:
        as_a_worker(sys.argv[1:])
    else:
        main()
