"""Writes docs/pictures/twin.png, companion.png and setup.png, from the real page in Chromium."""

from contextlib import closing, contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from tests.daemon_process import eventually
from tests.web.served import Served
from tests.web.visitor import Visitor, chromium

OUT = Path(__file__).resolve().parents[2] / "docs" / "pictures"
MAX_BYTES = 400_000
STILL = 1e-9


def run_for(served, seconds):
    """Moves the forest board's clock on, and stops it."""
    runner = served.daemon.runners["forest"]
    served.on("forest", lambda _: runner._loop.skip(seconds))


def twin(served):
    served.press("forest", "green")
    run_for(served, 3)
    served.press("forest", "black")
    run_for(served, 3)


def companion(served):
    served.speed = 100
    served.begin("forest", "luxantis", ["human", "human", "ordinary"])
    for turn in range(100):
        play = served.my_turn("forest")
        if turn >= 6 and play["state"]["phase"] == "move":
            break
        served.act("forest", served.advice("forest")).raise_for_status()
    served.speed = STILL
    for _ in range(10):
        run_for(served, 1)


def open_the_wiring_step(visitor):
    for name in ("Parents", "Set-up", "Forest: wiring", "Start", "Next"):
        visitor.tap(name)
    visitor.page.get_by_text("Tap the ring where the white light is.").wait_for()


def main():
    OUT.mkdir(parents=True, exist_ok=True)
    with chromium() as browser:
        for scene in (twin, companion):
            with serving(speed=STILL, seed=3, demo=scene is twin) as served:
                scene(served)
                page = Visitor(browser, served, "desktop", "forest").page
                page.wait_for_selector(".tile, .creature")
                save(page, scene.__name__)
        with serving(demo=False) as served:
            visitor = Visitor(browser, served, "tablet", "forest")
            open_the_wiring_step(visitor)
            save(visitor.page, "setup", part="dialog[open]")


@contextmanager
def serving(**options):
    with TemporaryDirectory() as folder, closing(Served(Path(folder), **options)) as served:
        yield served


def save(page, name, part=None):
    page.wait_for_load_state("networkidle")
    eventually(lambda: page.evaluate("[...document.images].every((image) => image.complete)"))
    shot = (page.locator(part) if part else page).screenshot()
    picture, path = Image.open(BytesIO(shot)).convert("RGB"), OUT / f"{name}.png"
    # Fewer bits a channel until it is small enough: a palette of 256 would band the glow.
    for dropped in range(4):
        picture.point(lambda level, n=dropped: level >> n << n).save(path, optimize=True)
        if path.stat().st_size < MAX_BYTES:
            break


if __name__ == "__main__":
    main()
