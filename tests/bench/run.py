"""`make bench`: luxhw beside its peer and a floor, in one run. It reports, and asserts no time."""

import compileall
import tempfile
from pathlib import Path
from statistics import median

import click

import luxhw
from tests.bench import others, product, scaling, sound, targets

PARTS = (
    "targets",
    "frames",
    "recommended",
    "peer",
    "loaded",
    "reaction",
    "drivers",
    "scaling",
    "arena",
    "sound",
)
# label, our figure, the others' figure, the most that ours may be as a share of the peer's
AGAINST_PEER = (
    ("pin edge to frame, p50, ms", "p50", "p50", 0.25),
    ("pin edge to frame, p99, ms", "p99", "p99", 0.5),
    ("CPU per frame, scene and output: the flash, ms", "flash", "frame_ms", 0.1),
    ("CPU per frame, scene and output: the vortex, ms", "vortex", "frame_ms", 0.1),
    ("CPU to first light, ms", "start_ms", "start_ms", 1.0),
    ("CPU to the page being served, ms", "served_ms", "start_ms", 2.0),
    ("resident memory, page off, MiB", "mib", "mib", 1.2),
    ("resident memory, page on, MiB", "page_mib", "mib", 1.4),
)


def table(*rows):
    """As Markdown, for docs/figures.md."""
    head, *body = rows
    for row in head, ["---"] * len(head), *body:
        cells = (f"{cell:.3g}" if isinstance(cell, float) and cell < 1000 else cell for cell in row)
        print(
            "| " + " | ".join(f"{c:.0f}" if isinstance(c, float) else str(c) for c in cells) + " |"
        )
    print(flush=True)


def verdict(met):
    return "met" if met else "MISSED"


def medians(runs):
    return {name: median(run[name] for run in runs) for name in runs[0]}


def against_targets(title, figures):
    rows = []
    for name, figure, sign, target in figures:
        met = figure <= target if sign == "≤" else figure >= target
        rows.append((name, figure, f"{sign} {target:.3g}: {verdict(met)}"))
    table((title, "figure", "target"), *rows)


def against_peer(folder, python, presses, rounds):
    # Interleaved, so that a busy spell falls on all three alike.
    runs = [
        (
            product.quiet(folder("luxhw"), presses),
            others.peer(folder("peer"), python, presses),
            others.floor(folder("floor"), presses),
        )
        for _ in range(rounds)
    ]
    ours, peer, floor = map(medians, zip(*runs, strict=True))
    rows = []
    for label, own, theirs, target in AGAINST_PEER:
        ratio = ours[own] / peer[theirs]
        goal = f"≤ {target}×: {verdict(ratio <= target)}"
        rows.append((label, ours[own], peer[theirs], floor[theirs], f"{ratio:.3f}×", goal))
    wakeups = ours["page_wakeups"]
    idle = wakeups, peer["wakeups"], floor["wakeups"], "", f"≤ 15: {verdict(wakeups <= 15)}"
    head = "figure", "luxhw", "MPF", "floor", "luxhw / MPF", "target"
    table(head, *rows, ("wakeups a second, asleep, page on", *idle))


def under_load(folder, presses, rounds):
    ours = medians([product.loaded(folder("loaded"), presses) for _ in range(rounds)])
    goal = f"p99 < 8.33: {verdict(ours['p99'] < 1000 / 120)}"
    table(
        ("under load", "p50, ms", "p99, ms", "target"), ("pin edge to frame", *ours.values(), goal)
    )


def reaction(folder, presses):
    classic, frogs = product.reaction(folder("reaction"), presses, rounds=10)
    rows = []
    for rank, ms in classic.items():
        ratio = frogs[rank] / ms
        rows.append((rank, ms, frogs[rank], f"{ratio:.2f}×", f"≤ 1.1×: {verdict(ratio <= 1.1)}"))
    table(("pin edge to frame, ms", "classic", "Frogs", "ratio", "target"), *rows)


def drivers(folder, presses):
    columns = {
        "p50": "edge to wire p50, ms",
        "p99": "p99",
        "lit_p50": "edge to lit p50, ms",
        "lit_p99": "p99",
        "fps": "frames a second",
        "frame_ms": "CPU per frame, ms",
        "start_ms": "CPU to first light, ms",
        "mib": "memory, MiB",
        "wakeups": "idle wakeups a second",
        "idle_percent": "idle CPU, %",
    }
    runs = {name: product.real_driver(folder("pi"), name, presses) for name in product.DRIVERS}
    rows = [(name, *(figures[key] for key in columns)) for name, figures in runs.items()]
    table(("driver", *columns.values()), *rows)


def growth(folder):
    rows = []
    for scene, (board, _) in scaling.SCENES.items():
        if board == "arena":
            rows.append(
                (scene, *scaling.frame_ms(folder("scene"), scene, [(16, 1)]), "", "", "", "")
            )
            continue
        small, *larger = scaling.frame_ms(folder("scene"), scene, [(16, 1), (32, 1), (32, 2)])
        ratios = (f"{large / small:.1f}×: {verdict(large <= 4 * small)}" for large in larger)
        rows.append((scene, small, *larger, *ratios))
    sizes = "16×16", "32×32", "32×32 in 2×2 cells", "linear is 4×", "in 2×2 cells"
    table(("CPU per frame, back to back, ms", *sizes), *rows)
    on_forest = [scene for scene, (board, _) in scaling.SCENES.items() if board == "forest"]
    rows = [(scene, *scaling.milliamps(folder("scene"), scene)) for scene in on_forest]
    table(("the recommended build, mA", "mean", "peak", "frames dimmed"), *rows)
    short = 150
    short_ms, long_ms = scaling.resume_ms([short, 10 * short])
    ratio = long_ms / short_ms
    table(
        ("CPU, ms", f"{short} actions", f"{10 * short} actions", "linear is 10×"),
        ("resuming", short_ms, long_ms, f"{ratio:.1f}×: {verdict(ratio <= 10)}"),
    )


def with_sound(folder, presses):
    rows = [
        (name, silent, heard, f"≤ {most:.3g}: {verdict(heard <= most)}")
        for name, silent, heard, most in sound.measure(folder, presses)
    ]
    table(("in the menu", "silent", "with sound", "target"), *rows)


def serial_link():
    from tests.bench import arena

    table(("arena, in the emulator", "figure"), *arena.measure().items())


@click.command()
@click.option("--peer", "python", required=True, help="The Python that has MPF.")
@click.option("--only", type=click.Choice(PARTS), multiple=True)
@click.option("--presses", default=400)
@click.option("--rounds", default=3)
def main(python, only, presses, rounds):
    # As pip does at an install, and did for the peer.
    compileall.compile_dir(Path(luxhw.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as root:

        def folder(name):
            return Path(tempfile.mkdtemp(prefix=name, dir=root))

        parts = {
            "targets": lambda: against_targets(
                "the default build", targets.measure(folder, presses // 2)
            ),
            "frames": lambda: against_targets("on the mock driver", targets.frame_costs(folder)),
            "recommended": lambda: against_targets(
                "the recommended build", targets.recommended(folder, presses // 4)
            ),
            "peer": lambda: against_peer(folder, Path(python).absolute(), presses, rounds),
            "loaded": lambda: under_load(folder, presses, rounds),
            "reaction": lambda: reaction(folder, presses),
            "drivers": lambda: drivers(folder, presses // 4),
            "scaling": lambda: growth(folder),
            "arena": serial_link,
            "sound": lambda: with_sound(folder, presses // 2),
        }
        for name in only or PARTS:
            parts[name]()


if __name__ == "__main__":
    main()
