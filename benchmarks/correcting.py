"""Correcting sources in a project of a million segment ratings, and by a large import."""

from benchmarks.exporting import rated_project
from benchmarks.support.measuring import report, seconds
from benchmarks.support.sites import installation, use_in_this_process


def main() -> None:
    with installation() as site:
        use_in_this_process(site)
        from annotation.corrections.changes import TextCorrection
        from annotation.corrections.correcting import correct_texts, preview_corrections
        from annotation.projects.models import Segment
        from tests.support import studies

        project = rated_project(site, "large", documents=500, raters=25)
        segments = list(Segment.objects.filter(document__project=project).order_by("id"))

        def corrections(first: int, count: int) -> list[TextCorrection]:
            chosen = segments[first::21][:count]
            return [TextCorrection(segment.pk, None, f"{segment.source} Corrected.") for segment in chosen]

        def measure(name: str, count: int) -> None:
            kept = corrections(0, count)
            repeated = corrections(1, count)
            report(f"{name}: preview", seconds(lambda: preview_corrections(project, kept)), "s")
            report("  keeping the ratings", seconds(lambda: correct_texts(project, kept)), "s")
            report("  rating again", seconds(lambda: correct_texts(project, repeated, rate_again=True)), "s")

        measure("A source with 100 ratings", 1)
        measure("400 such sources", 400)

        rows = studies.sample_rows(documents=2000, segments=10)
        unrated = studies.make_project(rows, "unrated")
        corrected = [
            rows[0],
            *([name, f"{source}!", f"{text}!", *rest] for name, source, text, *rest in rows[1:]),
        ]
        took = seconds(lambda: studies.import_file(unrated, corrected, correct=True))
        report("An import that corrects 20,000 sources and 20,000 texts", took, "s")


if __name__ == "__main__":
    main()
