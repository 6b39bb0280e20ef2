"""The entry point.

Commands on projects are Django's management commands; those on plain files do without it.
"""

import io
import os
import sys
from importlib import import_module

from annotation.common.errors import Refused

COMMANDS = (
    *("serve", "demo", "import", "invite", "assign", "analyze", "plan-references", "export"),
    *("backup", "restore", "status", "account-link", "web", "worker", "scheduler"),
)
# These log what happens. The others log only trouble.
SERVER_COMMANDS = ("serve", "web", "worker", "scheduler")
# Each of these modules has HELP and main().
FILE_COMMANDS = {
    "score": "ortolan.file_commands.score",
    "terrorcat": "ortolan.file_commands.terrorcat.command",
    "select-input": "ortolan.file_commands.select_input",
    "oracle": "ortolan.file_commands.oracle.command",
    "simulate": "ortolan.file_commands.simulate",
}


def overview() -> str:
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    helps = {name: load_command_class(get_commands()[name], name).help for name in COMMANDS}
    helps |= {name: import_module(module).HELP for name, module in FILE_COMMANDS.items()}
    lines = [f"  {name:<17}{text}" for name, text in helps.items()]
    return "\n".join(["usage: ortolan COMMAND ...", "", *lines, "", "`ortolan COMMAND --help` says more."])


def _run(arguments: list[str]) -> None:
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("ortolan"))
    elif arguments in ([], ["-h"], ["--help"], ["help"]):
        print(overview())
    elif arguments[0] in FILE_COMMANDS:
        import_module(FILE_COMMANDS[arguments[0]]).main(arguments[1:])
    else:
        from django.core.management import execute_from_command_line

        execute_from_command_line(["ortolan", *arguments])


def main() -> None:
    # Not setdefault: a variable left over from another Django project would open that project's database.
    os.environ["DJANGO_SETTINGS_MODULE"] = "ortolan.settings"
    # The matrices are small. BLAS threads would only slow NumPy's import, and spin against the web server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = sys.argv[1:]
    if arguments[:1] and arguments[0] in SERVER_COMMANDS:
        os.environ.setdefault("ORTOLAN_LOG_LEVEL", "INFO")
    try:
        _run(arguments)
    except Refused as refusal:
        sys.exit(f"Error: {refusal}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
