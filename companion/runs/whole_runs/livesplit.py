"""A category's history as a LiveSplit splits file, with every element that LiveSplit itself writes."""

from datetime import UTC, datetime
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, fromstring, indent

from companion.files import whole_or_nothing
from companion.level.catalogue import Levels
from companion.runs.whole_runs.categories import Category
from companion.text import printable
from companion.times import Clock

TAGS = {Clock.REAL: "RealTime", Clock.GAME: "GameTime"}
PARTS_OF_A_SECOND = 10**7
EMPTY_FILE = """\
<Run version="1.7.0">
  <GameIcon />
  <GameName>EDGE</GameName>
  <CategoryName>{name}</CategoryName>
  <LayoutPath />
  <Metadata>
    <Run id="" />
    <Platform usesEmulator="False">PC</Platform>
    <Region />
    <Variables />
    <CustomVariables>
      <Variable name="Game time">The sum of the levels' timers with edge time taken off, \
as the autosplitter's igt and edgetime options give</Variable>
    </CustomVariables>
  </Metadata>
  <Offset>00:00:00</Offset>
  <AttemptCount>{count}</AttemptCount>
</Run>"""


def write_splits(path: Path, category: Category, levels: Levels, clock: Clock, *, overwrite: bool) -> None:
    """The best run by `clock` becomes the personal best, with both of its times."""
    root = fromstring(EMPTY_FILE.format(name=escape(printable(category.name(levels), "")), count=len(category.runs)))
    _add_attempts(SubElement(root, "AttemptHistory"), category)
    _add_segments(SubElement(root, "Segments"), category, levels, clock)
    SubElement(root, "AutoSplitterSettings")
    indent(root)
    with whole_or_nothing(path, overwrite=overwrite) as scratch:
        ElementTree(root).write(scratch, "UTF-8", xml_declaration=True)


def _add_attempts(history: Element, category: Category) -> None:
    for number, run in enumerate(category.runs, 1):
        moments = {"started": _moment(run.began), "ended": _moment(run.ended)}
        attempt = SubElement(
            history, "Attempt", moments, id=str(number), isStartedSynced="False", isEndedSynced="False"
        )
        for clock in Clock:
            _add_time(attempt, clock, category.time(run, clock))


def _add_segments(segments: Element, category: Category, levels: Levels, best_by: Clock) -> None:
    best = category.best[best_by]
    histories = []
    for place, level_id in enumerate(category.level_ids):
        segment = SubElement(segments, "Segment")
        SubElement(segment, "Name").text = printable(levels.info(level_id).name, "")
        SubElement(segment, "Icon")
        personal_best = SubElement(SubElement(segment, "SplitTimes"), "SplitTime", name="Personal Best")
        best_segment = SubElement(segment, "BestSegmentTime")
        histories.append(SubElement(segment, "SegmentHistory"))
        for clock in Clock:
            _add_time(personal_best, clock, best.splits(clock).get(place) if best else None)
            _add_time(best_segment, clock, category.best_segment(place, clock))
    for number, run in enumerate(category.runs, 1):
        times = [SubElement(history, "Time", id=str(number)) for history in histories[: len(run.clears)]]
        for clock in Clock:
            for each in run.segments(clock):
                _add_time(times[each.there.mark], clock, each.time)


def _add_time(parent: Element, clock: Clock, time: int | None) -> None:
    """As .NET writes a span of time: days, if any, and then hours, minutes and seconds to seven places."""
    if time is None:
        return
    seconds, parts = divmod(time * PARTS_OF_A_SECOND // clock.value, PARTS_OF_A_SECOND)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    SubElement(parent, TAGS[clock]).text = f"{days}.{hours:02}:{minutes:02}:{seconds:02}.{parts:07}".removeprefix("0.")


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%m/%d/%Y %H:%M:%S")
