"""Evidence gathered as `evidence` does it."""

from companion.opening.levels import known_levels
from companion.research.evidence.gathering import NamedRecording, gather
from companion.sim.model import DEFAULT


def gathered(*recordings, levels=None, model=DEFAULT):
    """Each is a path, or a NamedRecording. `levels` is a folder of level files."""
    named = [each if isinstance(each, NamedRecording) else NamedRecording.of_file(each) for each in recordings]
    return gather(named, known_levels(levels), model)
