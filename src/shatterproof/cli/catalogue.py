import json

from shatterproof.cli import options


def command(as_json: options.AsJson = False) -> None:
    """List the families, measures, games and learners."""
    from shatterproof.commands.catalogue import catalogue

    tables = catalogue()
    if as_json:
        rows = {
            t.title.lower(): [dict(zip(t.columns, row, strict=True)) for row in t.rows[1:]]
            for t in tables
        }
        print(json.dumps(rows))
    else:
        print("\n\n".join(map(str, tables)))
