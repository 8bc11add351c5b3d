from typing import Annotated

import typer

from shatterproof.cli import options


def command(
    certificate: options.CertificateFile,
    format: Annotated[
        str, typer.Option(metavar="text|latex", help="LaTeX for an appendix.")
    ] = "text",
    output: options.OutputFile = None,
    timeout: Annotated[float | None, options.timeout("Then stop checking, and exit 3.")] = None,
    jobs: options.Jobs = None,
) -> None:
    """Check a certificate, and put its class, claim and proofs into words."""
    from shatterproof.explaining import explain
    from shatterproof.explaining.document import check_format
    from shatterproof.runtime.output import writable, write_bytes

    check_format(format)
    if output is not None:
        writable(output, certificate)
    explanation = explain(certificate, timeout=timeout, jobs=jobs)
    if output is None:
        print(explanation.render(format))
    else:
        write_bytes(output, f"{explanation.render(format)}\n".encode())
        print(f"wrote {output}")
    raise typer.Exit(0 if explanation.verified else 3)
