"""What the window's terms mean. A label, tile, heading or cell with one of these names gets it as a tooltip."""

TERMS = {
    "tick": "One step of the game's physics. There are 30 in a real second, and 22 in a second of the game's clock.",
    "attempt": "One go at one level. A death does not end it; a retry does.",
    "best": "Your quickest clear, among your recordings and the game's save.",
    "reset": "Giving up before the end: an attempt before its exit, or a run before its last level.",
    "timer": "The game's clock, before edge time is taken off. Its second is 22 ticks, so it outruns real time.",
    "gold": "A segment that was quicker than it had ever been.",
    "gap": "How far behind (+) or ahead of (−) the ghost you are, at the same place in the level.",
    "split": "The time at which a checkpoint was first reached, less edge time.",
    "segment": "The stretch from one checkpoint to the next.",
    "sum of best": "Your best time for each segment, added up.",
    "rank": "The game's grade for a clear, from D up to S+. S and S+ need every prism.",
    "edge time": "Time spent balancing on an edge. The game takes it off your time at the end.",
    "game time": "The final times of a run's levels, added up.",
    "real time": "The time by the clock on the wall, pauses included.",
    "prism": "One of the small coloured cubes to collect. Each makes your cube speed up faster for a while.",
    "speed": "How hard the cube is pushed each tick. It grows until fullspeed.",
    "fullspeed": "The highest speed. At it, a flat step takes the fewest ticks.",
    "angle": "How far the cube has rolled over its edge. It lands at about 127,000.",
    "angle speed": "How much the angle grows each tick.",
    "steps since last prism": "The more steps since a prism, the slower the cube speeds up.",
    "lands in": "Ticks until this step ends, if the key stays held.",
    "fullspeed in": "Ticks until the cube reaches fullspeed, if the key stays held.",
    "observed": "What the game's memory held.",
    "predicted": "What the rules say that this tick should hold, given the tick before.",
    "match": "The game did exactly what the rules predict.",
    "mismatch": "The game did something other than what the rules predict.",
    "unmodelled": "The rules say nothing about this tick, so it is neither a match nor a mismatch.",
    "finding": "A group of mismatches that look alike, and so probably have one cause.",
    "other cube": "The holocube or darkcube that some levels have.",
    "simulated": "Made by the companion's own simulation, not by the real game.",
    "live": "The newest tick, as it is played.",
    "looking back": "An earlier tick of the game, which goes on being recorded. L returns to the newest.",
    "final time": "The game's clock at the exit, less edge time. It decides the rank.",
    "replay": "A recording, not the game as it is now.",
}
TERMS |= dict.fromkeys(
    ("boost", "prism boost timer", "boost left"), "Ticks left in which steps do not count against the last prism."
)


def explain(term: str) -> str:
    """Empty for what is not a term. Letter case, a colon and a plural do not matter."""
    term = term.strip(" :").lower()
    return TERMS.get(term) or TERMS.get(term.removesuffix("s")) or TERMS.get(term.removesuffix("es"), "")
