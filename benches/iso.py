"""Judges the 21 verification tests of ISO 20414. Those that have no counterpart in IMO's or RiMEA's are in scenes/iso.

The tests are reconstructed from public descriptions, and are not certified. The tolerances are throng's own.
"""

from imo import Runner, Test, walk
from rimea import Verdict, falls, listed

# These tests are run as the tests of IMO with these numbers.
AS_IMO = {1: [5], 2: [1], 3: [2, 3], 4: [6], 5: [7], 6: [8], 8: [10], 10: [11], 11: [4], 13: [12]}
SEEDS = range(1, 21)


def ramp(run: Runner) -> Verdict:
    delayed, free = (run.cleared(7, *more)["clearance_time"] for more in ([], ["--set=r=0.18", "--set=speed=1.25"]))
    return f"{delayed:.1f} s, against {free:.1f} s", delayed > free


def shut_exit(run: Runner) -> Verdict:
    shut, other = (door["count"] for door in run.cleared(9)["exits"].values())
    return f"{shut} by the shut exit, {other} by the other", (shut, other) == (0, 10)


def stair_flow(run: Runner) -> Verdict:
    flows = [run.cleared(12, f"--set=width={width}")["lines"]["foot"]["flow"] for width in (1.0, 1.2, 1.4, 1.6, 1.8)]
    return f"{listed(flows, 2)} persons/s", falls(flows[::-1])


def party(run: Runner) -> Verdict:
    times = [float(person["finished"]) for person in run.tables(14)[1] if person["party"]]
    return f"{len(times)} within {max(times) - min(times):.1f} s", len(times) == 5 and max(times) - min(times) <= 10


def by_east_exit(run: Runner, test: int, *more: object) -> int:
    return sum(int(run.cleared(test, "--seed", seed, *more)["exits"]["east"]["count"]) for seed in SEEDS)


def social_influence(run: Runner) -> Verdict:
    swayed, alone = by_east_exit(run, 15) - len(SEEDS), by_east_exit(run, 15, "--set=others=0")
    return f"{swayed} of {len(SEEDS)} runs, against {alone} alone", swayed > alone


def familiarity(run: Runner) -> Verdict:
    familiar, alone = by_east_exit(run, 16), by_east_exit(run, 15, "--set=others=0")
    return f"{familiar} of {len(SEEDS)} runs, against {alone} with no preference", familiar > alone


def route_choice(run: Runner) -> Verdict:
    upstairs, level = (line["crossings"] for line in Runner(run.throng, "rimea").cleared(14)["lines"].values())
    return f"{upstairs} over the stairs, {level} on the level", upstairs + level == 100


def smoke(run: Runner) -> Verdict:
    start, end = (line["first_crossing"] for line in run.cleared(18)["lines"].values())
    return f"{end - start:.1f} s", abs(end - start - 87.0) <= 0.87


def dose(run: Runner) -> Verdict:
    before, after = (run(19, f"--duration={seconds}")["incapacitated"] for seconds in (208.5, 208.9))
    return f"{before} incapacitated at 208.5 s, and {after} at 208.9 s", (before, after) == (0, 1)


def lift(run: Runner) -> Verdict:
    # The person calls at once. There are two flights, two openings, a closing and two transfers, and then a walk of 4.8 m.
    expected = 2 * 4.873 + 2 * 2 + 3 + 2 * 1.2 + 4.8
    summary = run.cleared(20)
    time = summary["exits"]["exit"]["last"]
    return f"{time:.1f} s, for {expected:.1f} s", summary["lifts"]["A"]["carried"] == 1 and abs(time - expected) <= 0.05 * expected


def escalator(run: Runner) -> Verdict:
    verdicts = [walk(21, 10 / speed, run, f"--set=speed={speed}") for speed in (0.5, 0.75)]
    return " and ".join(found for found, _ in verdicts), all(passes for _, passes in verdicts)


TESTS: dict[int, Test] = {
    7: ("Wheelchair on a ramp", "The others are delayed", ramp),
    9: ("An exit shuts", "Nobody leaves by it", shut_exit),
    12: ("Flow on stairs", "It rises with widths of 1.0 to 1.8 m", stair_flow),
    14: ("A party", "All five reach the exit within 10 s", party),
    15: ("Social influence", "An exit is used more if another person takes it", social_influence),
    16: ("Familiarity", "An exit is used more if it is familiar", familiarity),
    17: ("Route choice, as RiMEA 14", "None: the route is reported", route_choice),
    18: ("Speed in smoke", "87.0 s, within 1%", smoke),
    19: ("Incapacitation", "At 208.7 s, within 0.2 s", dose),
    20: ("Lift", "The calculated time, within 5%", lift),
    21: ("Escalator", "20 s at 0.5 m/s and 13.3 s at 0.75, within 5%", escalator),
}
