#!/usr/bin/env python3
"""Runs the verification tests of IMO and of ISO 20414, and prints a table of each.

    standards.py THRONG
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import imo
import iso

Row = tuple[str, str, str, bool]


def judged(tests: dict[int, imo.Test], runner: imo.Runner) -> dict[int, Row]:
    with ThreadPoolExecutor(2) as pool:
        verdicts = {number: pool.submit(judge, runner) for number, (_, _, judge) in tests.items()}
    return {number: (name, criterion, *verdicts[number].result()) for number, (name, criterion, _) in tests.items()}


def show(rows: dict[int, Row]) -> None:
    print("| Test | To pass | Found | Passed |\n| --- | --- | --- | --- |")
    for number, (name, criterion, found, passes) in sorted(rows.items()):
        print(f"| {number}. {name} | {criterion} | {found} | {'yes' if passes else '**no**'} |")
    print()


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    of_imo = judged(dict(enumerate(imo.TESTS, 1)), imo.Runner(Path(sys.argv[1])))
    of_iso = judged(iso.TESTS, imo.Runner(Path(sys.argv[1]), "iso"))
    for number, shared in iso.AS_IMO.items():
        names = " and ".join(of_imo[test][0].lower() for test in shared).capitalize()
        of_iso[number] = (names, "As IMO " + " and ".join(map(str, shared)), "See there", all(of_imo[test][3] for test in shared))
    show(of_imo)
    show(of_iso)
    sys.exit(0 if all(row[3] for row in [*of_imo.values(), *of_iso.values()]) else "A test has failed.")


if __name__ == "__main__":
    main()
