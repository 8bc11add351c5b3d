"""`python -m shatterproof_verify FILE...` needs nothing installed but Python."""

import argparse
import sys

from shatterproof_verify.certificate import SIDES
from shatterproof_verify.report import report

parser = argparse.ArgumentParser("python -m shatterproof_verify", description="Check certificates.")
parser.add_argument("files", nargs="+", metavar="FILE")
parser.add_argument("--only", choices=SIDES, help="check just this side")
parser.add_argument("--json", action="store_true", help="print one JSON object per file")
arguments = parser.parse_args()
sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
try:
    sys.exit(report(arguments.files, arguments.only, arguments.json))
except KeyboardInterrupt:
    sys.exit(130)
