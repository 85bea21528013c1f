"""Prisms, which only the player's cube collects."""

from companion.level.model import Level
from companion.sim.actor import Actor
from companion.sim.constants import Constants
from companion.sim.rolling import collect_prism
from companion.sim.rules import Rule
from companion.sim.world import World


def collect_prisms(level: Level, world: World, player: Actor, constants: Constants) -> World:
    block, taken = player.block, world.things.prisms
    found = {index for index, prism in enumerate(level.prisms) if prism.position == block} - taken
    if not found:
        return world
    player = player._replace(state=collect_prism(player.state, constants)).using(Rule.PRISM)
    return world._replace(player=player, things=world.things._replace(prisms=taken | found))
