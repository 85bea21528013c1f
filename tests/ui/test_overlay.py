import pytest
from companion.ui.model.overlay_items import ITEMS, Style, last_step_ticks
from PySide6.QtCore import QPoint, QSettings, Qt

from companion.capture.messages import Began, Rows, Stage, Status
from companion.game.layout import STANDARD
from companion.home import folders
from companion.judge.session import Session
from companion.recording.description import Description
from companion.runs.race.ghosts import Own
from companion.runs.splits import Pace
from companion.ui import desktop
from companion.ui.model import library
from companion.ui.request import Request
from tests.support.plays import NOON, record, rows_playing
from tests.support.recordings import published_trace, row, rows_of, timeline_of
from tests.support.saves import ACCOUNT, steam_save
from tests.support.window import finish_jobs, settle

ATTACHED = Status(Stage.ATTACHED, pid=1)
KIND = Qt.WindowType


@pytest.fixture
def window(open_window, demo_file):
    """It replays a recording throughout. The best on 1st contact is 31 ticks, with its checkpoint at 13."""
    record(folders.recordings() / "old.edgerec", "eeCeeeX", (300, "eeXM"), (309, "e"), hour=-1)
    window = open_window(Request(replay=Session.open(demo_file)))
    window.overlay.shown.trigger()
    window.overlay.use_items(ITEMS)
    finish_jobs(window)
    return window


def play(window, rows, layout=STANDARD):
    tell(window, ATTACHED, Began(Description(layout, started=NOON)), Rows(rows, None))


def tell(window, *messages):
    window.workspace.receive(window.workspace.game, messages)
    settle()
    finish_jobs(window)


def lines(window):
    return {item.name: " ".join(filter(None, (item.gap, item.text))) for item in window.overlay.items}


def styled(window, style):
    return next(item for item in window.overlay.items if item.style is style)


def test_it_shows_the_live_attempt_against_the_best_while_the_window_replays(window):
    assert "Waiting for EDGE" in lines(window)
    size = window.overlay.size()
    play(window, rows_playing("e.eCe"))
    window.workspace.go_to(100)
    settle()
    assert styled(window, Style.CLOCK).text == "1.13"
    assert {
        "1st contact": "attempt 3",
        "Best": "1.40",
        "Gap to best": "+0.27",
        "Checkpoint 1": "+0.27 0.86",
        "Exit": "1.40",
    }.items() <= lines(window).items()
    assert window.overlay.size() == size


def test_the_gap_appears_once_a_long_recording_of_the_best_has_opened(window, monkeypatch):
    monkeypatch.setattr(library, "LONG_RECORDING", 0)
    play(window, rows_playing("e.eCe"))
    assert lines(window)["Gap to best"] == "+0.27"


def test_the_route_played_perfectly_is_that_of_the_best_since_the_live_one_is_not_over(window):
    window.workspace.ghosts.race_against(Own.PERFECT)
    play(window, rows_playing("e.e"))
    # The best, less the tick that it stood still at its start.
    assert {"Checkpoint 1": "0.54", "Exit": "1.36"}.items() <= lines(window).items()
    assert "Gap to simulation" in lines(window)


def test_a_new_best_is_shown_at_the_clear_and_for_a_moment_after(window):
    rows = rows_playing("eeCeX", "e" * 25)
    play(window, rows[:21])
    clock = styled(window, Style.CLOCK)
    assert (clock.name, clock.text, clock.pace) == ("A", "0.86", Pace.BEST_SEGMENT)
    assert lines(window)["New best by 0.54"] == "0.86"
    tell(window, Rows(rows[21:30], None))
    assert (lines(window)["New best by 0.54"], lines(window)["1st contact"]) == ("0.86", "attempt 4")
    tell(window, Rows(rows[30:], None), Status(Stage.ATTACHED, pid=2))
    assert lines(window)["Best"] == "0.86"


@pytest.mark.parametrize(("saved", "words"), [(18, "Best"), (19, "New best by 0.54"), (20, "New best by 0.04")])
def test_a_new_best_must_beat_the_games_saved_record_too(window, steam, saved, words):
    steam_save(steam, ACCOUNT, {309: (saved, 0, 3)})
    window.workspace.library.load()
    finish_jobs(window)
    play(window, rows_playing("eeCeX"))
    assert words in lines(window)


def test_a_run_is_paced_against_the_best_run(window):
    play(window, rows_playing("eeeeeeeeeeX", (300, "e")))
    assert lines(window)["Run"] == "+1.00 2.13"


def test_it_empties_when_the_game_ends_and_stays_empty_until_the_next_one_plays(window):
    play(window, rows_playing("eee"))
    tell(window, Status(Stage.WAITING))
    assert {"Waiting for EDGE": "", "Speed": "–", "Best": "–", "": ""}.items() <= lines(window).items()
    tell(window, ATTACHED)
    assert "Waiting for a level" in lines(window)
    assert styled(window, Style.CLOCK).text == "–"


def test_keys_and_physics_follow_the_newest_tick(window):
    play(window, [row(tick=1, timer=1, speed=8192, prism_boost_timer=50, key_s=1, key_left=1)])
    assert styled(window, Style.KEYS).held == {"key_s", "key_left"}
    assert {"Speed": "8192", "Boost left": "50"}.items() <= lines(window).items()
    tell(window, Rows([row(False, tick=1, timer=1, screen=18)], None), Status(Stage.ATTACHED, pid=2))
    assert styled(window, Style.KEYS).held == set()


def test_a_recording_with_no_keys_can_be_replayed_with_it_on(window, reference_data):
    window.open_file(reference_data / "faults" / "no-keys-block.edgerec")
    window.workspace.go_to(3)
    settle()
    assert "Waiting for EDGE" in lines(window)


def test_a_preset_chooses_the_items(window):
    window.overlay.presets["For physics"].trigger()
    assert list(lines(window)) == ["Speed", "Boost left", "Steps since prism", "Last step", "Keys"]


def test_only_a_see_through_overlay_is_a_translucent_window(window):
    overlay, translucent = window.overlay, Qt.WidgetAttribute.WA_TranslucentBackground
    for flag in (KIND.FramelessWindowHint, KIND.WindowStaysOnTopHint, KIND.WindowDoesNotAcceptFocus):
        assert overlay.windowFlags() & flag
    assert (overlay.testAttribute(translucent), overlay.windowType()) == (True, KIND.Tool)
    overlay.background.actions()[3].trigger()
    overlay.click_through.trigger()
    assert (overlay.testAttribute(translucent), overlay.windowType(), overlay.isVisible()) == (False, KIND.Window, True)
    assert overlay.windowHandle().format().alphaBufferSize() <= 0
    assert overlay.grab().toImage().pixelColor(0, 0).name() == "#00ff00"
    assert overlay.windowFlags() & KIND.WindowTransparentForInput


def test_what_the_desktop_does_not_allow_is_said(window, monkeypatch):
    said = []
    window.context.notify = said.append
    monkeypatch.setattr(desktop, "can_see_through", lambda: False)
    window.overlay.background.actions()[1].trigger()
    assert window.overlay.grab().toImage().pixelColor(0, 0).alpha() == 255
    monkeypatch.setattr(desktop, "is_wayland", lambda: True)
    window.overlay.background.actions()[2].trigger()
    assert ["see-through" in said[0], "on top" in said[1]] == [True, True]


def test_it_reopens_wholly_on_screen_with_the_items_of_an_earlier_release(open_window, demo_file, qapp):
    screen = qapp.primaryScreen().geometry()
    settings = QSettings(str(folders.settings() / "window.ini"), QSettings.Format.IniFormat)
    for key, value in {"shown": True, "place": screen.bottomRight() - QPoint(20, 20), "item0": False}.items():
        settings.setValue(f"overlay/{key}", value)
    settings.sync()
    window = open_window(Request(replay=Session.open(demo_file)))
    assert window.overlay.geometry().bottomRight() == screen.bottomRight()
    assert ("Speed" in lines(window), "Boost left" in lines(window)) == (False, True)


def test_a_climb_counts_as_one_step():
    assert last_step_ticks(Session(timeline_of(rows_of(published_trace(steps=0, climb=1)))), 17) == 15
