"""The simulated game with torn, stalled and skipped ticks, on a clock that needs no sleeping."""

import math
import random
from collections import deque
from functools import cache

from companion.capture.messages import Rows, Status
from companion.capture.sampler import Plan, Sampler
from companion.capture.saving.recorder import Recorder
from companion.demo.game import SimulatedGame
from companion.game.layout import STANDARD
from companion.game.rows import IS_TICK
from companion.memory.image import MemoryImage

WORLD, CUBE, OTHER, INTERFACE = 0x08E20000, 0x08E30000, 0x08E40000, 0x08E60000
COUNTER, TIMER, SPEED, SCREEN = WORLD + 4, WORLD + 0x10C, CUBE + 0x148, INTERFACE + 0x50
ORDERS = ("first", "middle", "last")


class _Logged(MemoryImage):
    def __init__(self):
        super().__init__()
        self.writes = []

    def put(self, address, data):
        super().put(address, data)
        self.writes.append((address, bytes(data)))

    def take(self):
        writes, self.writes = self.writes, []
        return writes


@cache
def _played(frames):
    """The writes that set the simulated game up, and for each frame its writes and the objects that they leave."""
    source = _Logged()
    playing = SimulatedGame(source).frames()
    opening, played = source.take(), []
    for _ in range(frames):
        next(playing)
        objects = (source.read(WORLD, 0x134), source.read(CUBE, 0x1C4), source.read(OTHER, 0x1C4))
        played.append((source.take(), objects))
    return opening, played


class VirtualGame(MemoryImage):
    """It is also the sampler's clock: the game's writes happen while the sampler sleeps."""

    def __init__(
        self,
        frames,
        counter="first",
        stall=lambda frame: 0,
        skip=lambda frame: False,
        late=0,
        seed=0,
        screen_hz=30,
        hz=30,
        speed_first=False,
        drifts=False,
        spread=0.0003,
        timer_first=False,
        shuffled=False,
        breaks=None,
    ):
        """A frame waits for the next refresh of a screen of `screen_hz`, so its ticks need not come evenly.

        A stall falls at a random write, or with `speed_first` between the speed and all the other fields.
        A game that `drifts` sleeps for a whole period after each burst, and never catches up.
        A `shuffled` one writes its fields in an order of the seed's.
        `breaks` maps a frame to (screen, share): that far through its burst the screen comes up, for half a second.
        """
        super().__init__()
        self.now, self.truth, self.reads, self.wakes = 0.0, {}, 0, []
        self._random, self._late, self._writes = random.Random(seed), late, deque()
        opening, played = _played(frames)
        for address, data in opening:
            self.put(address, data)
        at = paused = 0.0
        for frame, (made, objects) in enumerate(played):
            tick = [write for write in made if write[0] == COUNTER]
            rest = [write for write in made if write[0] != COUNTER]
            if shuffled and tick and SCREEN not in dict(rest):
                rest.sort(key=lambda write: hash((seed, write[0])))
            if speed_first:
                rest = list(({SPEED: objects[1][0x148:0x14C]} | dict(rest)).items())
            if timer_first:
                rest.sort(key=lambda write: write[0] != TIMER)
            place = {"first": 0, "middle": len(rest) // 2, "last": len(rest)}[counter]
            writes = rest[:place] + tick + rest[place:]
            if shown := (breaks or {}).get(frame):
                writes.insert(max(round(shown[1] * len(writes)), 1), (SCREEN, shown[0].to_bytes(4, "little")))
            refresh = math.ceil((frame + skip(frame)) * screen_hz / 30) / screen_hz
            at = max(at + drifts / 30, 0.1 + paused + refresh * 30 / hz)
            stalls_before = self._random.randrange(1, max(len(writes), 2))
            if speed_first:
                stalls_before = writes.index(rest[0]) + 1
            for number, write in enumerate(writes):
                at += spread / len(writes) + stall(frame) * (number == stalls_before)
                self._writes.append((at, *write))
            if shown:
                self._writes.append((at + 0.5, SCREEN, (17).to_bytes(4, "little")))
                paused += 0.5
            if tick:
                self.truth[int.from_bytes(tick[0][1], "little")] = objects
        self.ends = at + 0.3

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        """One wake in fifty is up to `late` seconds late, as on a busy machine."""
        self.now += seconds + 0.00006 + self._late * self._random.random() * (self._random.random() < 0.02)
        self.wakes.append(self.now)
        while self._writes and self._writes[0][0] <= self.now:
            self.put(*self._writes.popleft()[1:])

    def read(self, address, size):
        self.reads += 1
        return MemoryImage.read(self, address, size) if self.now < self.ends else None

    def alive(self):
        return self.now < self.ends


def sample(game, plan=None, recorder=None, system=None):
    """Runs the sampler until the game ends. Returns its messages."""
    messages = []
    plan = plan or Plan(until_exit=True)
    Sampler(plan, system or game.system(), recorder or Recorder(), messages.append, game).run()
    return messages


def final_rows(messages):
    return [row for message in messages if isinstance(message, Rows) for row in message.final]


def statuses(messages):
    return [message for message in messages if isinstance(message, Status)]


def objects(row):
    return tuple(STANDARD.block_bytes(row, name) for name in ("world", "cube", "other"))


def capture(game, watched=True, eager=False):
    """The ticks that were missed, and those that were held wrongly in any byte."""
    rows = final_rows(sample(game, Plan(until_exit=True, watched=watched, eager=eager)))
    ticks = [row for row in rows if row[0] & IS_TICK]
    held = {STANDARD.value(row, "tick"): objects(row) for row in ticks}
    assert len(held) == len(ticks)
    return sorted(game.truth.keys() - held.keys()), [tick for tick in held if held[tick] != game.truth.get(tick)]
