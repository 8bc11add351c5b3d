"""The `shatterproof` command. Each subcommand is a thin module over the library."""

import gc
import importlib
import os
import sys
import threading
import warnings
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from shatterproof.runtime.bounds import EngineFault
from shatterproof.runtime.foreign import own_the_process
from shatterproof_model.errors import InputError, printable
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.shell.console import exit_code, is_memory_limited

COMMANDS = (
    "solve",
    "verify",
    "hunt",
    "check",
    "audit",
    "encode",
    "streams",
    "simulate",
    "draw",
    "explain",
    "list",
)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a second value for an option, which would silently replace the first."""
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            single = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if single and given.count(option) > 1:
                raise InputError(f"{option.opts[0]} is given twice")
        return super().parse_args(ctx, args)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("shatterproof", version("shatterproof"))
        raise typer.Exit


def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def _app(arguments: list[str]) -> typer.Typer:
    """Only the command that is named gets loaded, which keeps start-up short."""
    app = typer.Typer(
        callback=_before_any_command,
        help="Compute exactly how hard a dynamical system is to predict, and prove it.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        module = "catalogue" if name == "list" else name  # a module `list` would hide the built-in
        app.command(name, cls=_Command)(importlib.import_module(f"{__name__}.{module}").command)
    return app


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit code."""
    try:
        _app(arguments)(arguments, prog_name="shatterproof")
    except SystemExit as finished:
        return int(finished.code or 0)
    except InputError as error:
        return _fail(f"error: {error}", 2)
    except Rejected as rejection:
        return _fail(f"REJECTED: {rejection}", 1)
    except TimeoutError as error:
        return _fail(str(error), 3)
    except MemoryError:
        return _fail("error: out of memory", 2)
    except EngineFault as fault:
        return _fail(f"internal error, please report it: {fault}", 70)
    return 0


def _fail(message: str, code: int) -> int:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)
    return code


def _exit_2_if_a_library_gives_up() -> None:
    """numpy's OpenBLAS calls C's `exit(1)` if it gets no memory. We then leave by `os._exit`."""
    import ctypes

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    libc = ctypes.CDLL(None)
    libc["__cxa_atexit"](libc._exit, 2, None)


def main() -> None:
    warnings.formatwarning = lambda message, *place, **more: f"warning: {message}\n"
    gc.set_threshold(100_000)  # loading numba makes many objects, and hardly any garbage
    own_the_process()
    if limited := is_memory_limited():
        _exit_2_if_a_library_gives_up()
    code = exit_code(lambda: run(sys.argv[1:]))
    gc.freeze()  # or else Python collects them all on its way out
    if limited or threading.active_count() > 1:
        # A thread may still be waiting for the compiler, which goes on without this process.
        sys.stderr.flush()
        os._exit(code)
    sys.exit(code)
