"""The attempt under the cursor, on its level. A click on the route moves the cursor."""

import numpy as np

from companion.runs.attempts import Attempt, Ending, Replay
from companion.times import game_time
from companion.ui.level_view.camera import Aim
from companion.ui.level_view.scene import Figure, Marker, Moment, Role, Route, Sign
from companion.ui.level_view.simulated import beside, figure_of, moment_of
from companion.ui.level_view.widget import LevelView
from companion.ui.model import route
from companion.ui.model.setting import Setting
from companion.ui.panel import Context, Panel
from companion.ui.widgets import choice, column

KEYS = {"Speed": ("slow", "fullspeed"), "Time lost": (f"{game_time(route.MOST_LOST)} lost", "none")}
NO_LEVEL_FILE = "Visited blocks only. File > Choose the levels folder"
LONGEST_TRAIL = 9000
"""The ticks of route that are drawn behind a live cube, so that a frame costs no more after hours in one level."""
EARLIER_ATTEMPTS = 10
"""With no level file, the blocks that so many other attempts visited are drawn too."""


class LevelPanel(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        workspace = self.workspace
        self._ghost_routes: list[Route] = []
        self._visited: list[np.ndarray] = []
        self.view = LevelView()
        self.view.route_clicked.connect(self._clicked)
        hint = "What the route's colour shows. Time lost is against the ghost, or else against fullspeed."
        colours = Setting(context.settings, "level/colours", "Speed")
        self.mode = choice(KEYS, lambda _: colours.set(self.mode.currentText()), hint)
        self.mode.setCurrentText(colours.value)
        self.view.buttons.row.insertWidget(0, self.mode)
        self._remember_camera()
        self.setLayout(column(self.view))

        changes = (workspace.verdicts_changed, context.standings.changed, context.bookmarks.changed, colours.changed)
        self.follow(self._show_scene, *changes, workspace.attempt_changed, workspace.levels_changed)
        self.follow(self._extend_route, workspace.ticks_added)
        self.follow(self._show_moment, workspace.cursor_moved, context.beside.behind, every_frame=True)

    def _remember_camera(self) -> None:
        settings, view = self.context.settings, self.view
        view.look_from_above(bool(settings.value("level/from_above", False, bool)))
        if settings.value("level/follow", True, bool):
            view.aim(Aim.FOLLOW)
        view.buttons.above.clicked.connect(lambda above: settings.setValue("level/from_above", above))
        view.buttons.follow.clicked.connect(lambda: settings.setValue("level/follow", True))
        view.buttons.whole.clicked.connect(lambda: settings.setValue("level/follow", False))

    def _show_scene(self) -> None:
        workspace, attempt, race = self.workspace, self.workspace.attempt, self.context.standings.ghost()
        level = workspace.levels.file(attempt.level_id) if attempt and attempt.level_id is not None else None
        self.view.show_level(level)
        if attempt is None:
            self.view.show_visited(np.zeros((0, 3)))
            self.view.show_routes([])
            self.view.show_markers([])
            self.view.show_note("The cursor is not in an attempt")
        else:
            ghosts = [route.route_of(race.ghost)] if race else []
            self._ghost_routes = list(map(beside, ghosts))
            self._visited = [] if level else [each.points for each in (*ghosts, *self._other_routes(attempt))]
            if level is None:
                self.view.show_note(NO_LEVEL_FILE)
            else:
                self.view.show_note("Platforms are simulated" if level.platforms else "")
            self._show_route(attempt)
        self._show_moment()

    def _other_routes(self, attempt: Attempt) -> list[Route]:
        workspace = self.workspace
        others = [each for each in workspace.source.attempts() if each.level_id == attempt.level_id]
        return [route.route_of(Replay(workspace.timeline, each)) for each in others[-EARLIER_ATTEMPTS:]]

    def _extend_route(self) -> None:
        attempt = self.workspace.attempt
        if attempt and attempt.ending is Ending.UNFINISHED:
            self._show_route(attempt)

    def _show_route(self, attempt: Attempt) -> None:
        workspace, mode = self.workspace, self.mode.currentText()
        start = max(attempt.start, attempt.stop - LONGEST_TRAIL) if workspace.viewport.following else attempt.start
        ours = route.route_of(Replay(workspace.timeline, attempt), start)
        if mode == "Speed":
            ours = route.by_speed(workspace.session, ours)
        else:
            ours = route.by_time_lost(workspace.session, attempt, ours, self.context.standings.ghost())
        if self.view.level is None:
            self.view.show_visited(np.concatenate([*self._visited, ours.points]))
        self.view.show_routes([*self._ghost_routes, ours], KEYS[mode])
        notes = [
            Marker(
                tuple(ours.points[ours.ticks.searchsorted(each.row, "right") - 1]),
                Sign.NOTE,
                text=each.note or "Bookmark",
            )
            for each in self.context.bookmarks.all()
            if len(ours.ticks) and ours.ticks[0] <= each.row < attempt.stop
        ]
        self.view.show_markers([*route.setback_markers(attempt), *notes])

    def _show_moment(self) -> None:
        level, cursor = self.view.level, self.workspace.viewport.cursor
        if cursor is None or not self.view.routes:
            self.view.show_moment(Moment())
        elif level and (found := self.context.beside.world_at(cursor)):
            world, in_step = found  # while the two agree, the simulated cube is hidden inside the real one
            simulated = [figure_of(world.player, Role.SIMULATED)] if world.player and not in_step else []
            self.view.show_moment(moment_of(level, world, [*self._cubes(cursor), *simulated]))
        else:
            self.view.show_moment(Moment(self._cubes(cursor)))

    def _cubes(self, cursor: int) -> list[Figure]:
        """The one that is plotted comes first, and so is followed."""
        workspace, race = self.workspace, self.context.standings.ghost()
        cubes = [route.figure_at(workspace.timeline, cursor, role) for role in (Role.PLAYER, Role.OTHER)]
        if workspace.other_cube:
            cubes.reverse()
        if race:
            cubes.append(route.figure_at(race.ghost.timeline, race.same_time(cursor), Role.GHOST))
        return [cube for cube in cubes if cube]

    def _clicked(self, number: int, index: int) -> None:
        """On the ghost's route, it goes to the time at which the ghost was there."""
        workspace, race = self.workspace, self.context.standings.ghost()
        if race and number < len(self._ghost_routes):
            attempt, time = race.replay.attempt, race.ghost.timeline.ticks["timer"][index]
            timer = workspace.timeline.ticks.values("timer", attempt.start, attempt.stop)
            index = min(attempt.start + int(timer.searchsorted(time)), attempt.stop - 1)
        workspace.go_to(index)
