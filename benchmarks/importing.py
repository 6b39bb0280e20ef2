"""A rater's workbook, 100,000 segments, a preview among saves, and files past the limits.

Arguments name the formats for the segments to go out and come back in: by default xlsx, text and tmx.
"""

import os
import resource
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import xlsxwriter

from benchmarks.support.api import OWNER_TOKEN, ask_api, preview_by_api
from benchmarks.support.measuring import report, seconds
from benchmarks.support.sites import hand_out_study, installation, use_in_this_process
from benchmarks.support.texts import ORT, real_texts
from tests.support.raters import Rater

LANGUAGES = ("--source-lang", "en", "--target-lang", "cs")
MEMORY_CAP = 1 << 30


def measured(site: Any, *arguments: object, cap: int = resource.RLIM_INFINITY) -> tuple[float, float, str]:
    """Seconds, peak megabytes and the last message of a command."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [*site.program, *map(str, arguments)],
        env=site.environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=partial(resource.setrlimit, resource.RLIMIT_AS, (cap, cap)),
    )
    message = process.stderr.read() if process.stderr else ""
    _, _, usage = os.wait4(process.pid, 0)
    peak = usage.ru_maxrss / 1024
    return time.perf_counter() - started, peak, message.strip().rpartition("\n")[2]


def workbook(site: Any) -> None:
    site.run("import", "study", ORT / "translations_raw.csv", *LANGUAGES)
    use_in_this_process(site)
    from annotation.projects.lifecycle import project_called
    from tests.support import studies

    for rater in ("ankara", "caracas", "sahara"):
        content = (ORT / f"workbooks/translations_{rater}.xlsx").read_bytes()
        work = partial(studies.import_file, project_called("study"), content, "back.xlsx", rater=rater)
        report(f"The workbook of {rater}", seconds(work), "s", at_most=0.7)


def large(site: Any, others: list[str]) -> None:
    files = {"csv": real_texts(site.folder / "texts.csv", 5000, 20)}
    for name in ("csv", *others):
        if name != "csv":
            files[name] = site.folder / f"texts.{name}"
            wanted = ["segments"] if name in ("xlsx", "jsonl") else [name]
            took, peak, _ = measured(site, "export", "csv", *wanted, "-o", files[name])
            report(f"100,000 segments out as {name} ({peak:.0f} MB)", took, "s")
        took, peak, message = measured(site, "import", name, files[name], *LANGUAGES)
        if not message.startswith("Imported"):
            raise SystemExit(message)
        # A TMX repeats the source for each translation, and has no target.
        most_seconds, most_megabytes = (None, None) if name == "tmx" else (30, 500)
        megabytes = files[name].stat().st_size >> 20
        report(f"100,000 segments in as {name}, a file of {megabytes} MB", took, "s", at_most=most_seconds)
        report("  peak memory", peak, "MB", at_most=most_megabytes)


def preview_among_saves(site: Any) -> None:
    site.serve()
    small = real_texts(site.folder / "small.csv", 1, 2000)
    [link] = hand_out_study(site, small)
    site.run("import", "other", real_texts(site.folder / "first.csv", 1, 20), *LANGUAGES)
    token = site.run("shell", "-v0", "-c", OWNER_TOKEN).strip()
    rater = Rater(link)
    content = real_texts(site.folder / "texts.csv", 5000, 20).read_bytes()
    waits: list[float] = []
    with ThreadPoolExecutor() as pool:
        preview = pool.submit(preview_by_api, site, token, content)
        while not preview.done():
            waits.append(rater.save({f"score/{len(waits) + 1}/1/overall": 5}))
            time.sleep(0.1)
        preview.result()
    name = f"The slowest of {len(waits)} saves while {len(content) >> 20} MB is previewed"
    report(name, 1000 * max(waits), "ms", at_most=500)
    answer = ask_api(site, token, "POST", "/api/v1/projects/other/imports/", bytes(201 << 20))
    print(f"201 MB by API: {answer['detail']}")


def small_files_that_grow(site: Any) -> None:
    folder: Path = site.folder
    with xlsxwriter.Workbook(folder / "stray.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["source", "A"])
        sheet.write("W1048576", "stray")
    with zipfile.ZipFile(folder / "lines.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("src.en", "ref.cs"):
            archive.writestr(name, "".join(f"{number % 1000}\n" for number in range(2_000_000)))
    for name in ("stray.xlsx", "lines.zip"):
        took, peak, message = measured(site, "import", "refused", folder / name, *LANGUAGES)
        if "limit" not in message:
            raise SystemExit(f"{name} was not refused with its limit: {message}")
        report(f"{name} refused ({peak:.0f} MB)", took, "s", at_most=2)


def beyond_the_limits(site: Any) -> None:
    folder: Path = site.folder
    with (folder / "huge.csv").open("wb") as file:
        file.truncate(201 << 20)
    archive = zipfile.ZipFile(folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("source.txt", "w", force_zip64=True) as entry:
        entry.writelines([b"a" * (1 << 20)] * 1025)
    contents = {
        "long.csv": b"source,A\nOne.," + b"word " * 20_000_000,
        "empty-rows.csv": b"source,A" + b"\n" * 100_000_000,
        "empty-cells.csv": b"source,A\n" + b"," * 100_000_000,
        "deep.json": b"[" * 10_000_000,
        "deep.tmx": b"<tmx>" + b"<a>" * 10_000_000,
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    for name in ("huge.csv", "bomb.zip", *contents):
        took, _, message = measured(site, "import", "refused", folder / name, *LANGUAGES, cap=MEMORY_CAP)
        if "limit" not in message:
            raise SystemExit(f"{name} was not refused with its limit: {message}")
        report(f"{name} refused within 1 GB", took, "s", at_most=5)


if __name__ == "__main__":
    # A child's peak memory starts from its parent's, so the steps that hold large files come last.
    with installation() as installed:
        installed.run("demo")
        small_files_that_grow(installed)
        large(installed, sys.argv[1:] or ["xlsx", "text", "tmx"])
        beyond_the_limits(installed)
        workbook(installed)
    with installation() as installed:
        preview_among_saves(installed)
