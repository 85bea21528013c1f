import pytest

from companion.memory.chains import Chain
from companion.memory.cheat_table.address import Addresses, Unreadable

parse_offset = Addresses({}).offset
parse_address = Addresses({}).address


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("edge.exe+1F9064", Chain(0x1F9064)),
        ('"EDGE.exe" + 0x1f9064', Chain(0x1F9064)),
        ("$1F9060+edge.exe+#12-8", Chain(0x1F9064)),
        ("edge.exe", Chain(0)),
        ("edge.exe-10", Chain(-16)),
        ("08E231D8", Chain(0x08E231D8, in_module=False)),
        ("F0000000", Chain(0xF0000000, in_module=False)),
        ("[[edge.exe+1F9064]+34]+148", Chain(0x1F9064, (0x34, 0x148))),
        ("[ [400000] ] - 4", Chain(0x400000, (0, -4), in_module=False)),
    ],
)
def test_addresses(text, chain):
    assert parse_address(text) == chain


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        ("2c", 44),
        (" -4 ", -4),
        ("+-4", -4),
        ("#12", 12),
        ("0b1", 0xB1),
        ("10 + 3*#10", 46),
        ("FFFFFFFC", -4),
        ("FFFFFFFFFFFFFFFC", -4),
    ],
)
def test_offsets(text, offset):
    assert parse_offset(text) == offset


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("player+10", "symbols or Lua"),
        ("$getAddress('x')", "symbols or Lua"),
        ("edge.exe+", "symbols or Lua"),
        ("edge.exe+1 2", "symbols or Lua"),
        ("edge.exe+1_0", "symbols or Lua"),
        ("OpenAL32.dll+10", "in 'OpenAL32.dll', not in edge.exe"),
        ('"hedge.exe"+10', "in 'hedge.exe', not in edge.exe"),
        ("edge.exe+edge.exe", "does not count from"),
        ("10-edge.exe", "does not count from"),
        ("7FF612340000", "32-bit"),
        ("[edge.exe+10", "only Cheat Engine"),
        ("[edge.exe+10]4", "only Cheat Engine"),
        ("[]", "empty"),
        pytest.param("1+" * 500 + "1", "1,000 characters", id="endless"),
    ],
)
def test_what_cannot_be_followed_says_why(text, why):
    with pytest.raises(Unreadable, match=why):
        parse_address(text)


SYMBOLS = {
    "World": "edge.exe+1F9064",
    "cube": "[[world]+34]",
    "speedOffset": "148",
    "back": "-4",
    "ping": "pong+4",
    "pong": "ping",
    "sound": "bass.dll+10",
}


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("edge+1F9064", Chain(0x1F9064)),
        ("world", Chain(0x1F9064)),
        ("4 + WORLD", Chain(0x1F9068)),
        ("[world]+10C", Chain(0x1F9064, (0x10C,))),
        ("cube+speedOffset", Chain(0x1F9064, (0x34, 0x148))),
        ("cube+back", Chain(0x1F9064, (0x34, -4))),
        ('["cube"+8]+2*speedOffset', Chain(0x1F9064, (0x34, 8, 0x290))),
    ],
)
def test_the_tables_own_symbols(text, chain):
    assert Addresses(SYMBOLS).address(text) == chain


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("ping", "defined by itself"),
        ("sound", "'bass.dll', not in edge.exe"),
        ("world+cube", "does not count from"),
        ("2*world", "does not count from"),
        ("[world]+world", "is no number"),
        ("link0", "more than 16 deep"),
    ],
)
def test_symbols_that_lead_nowhere(text, why):
    links = {f"link{n}": f"link{n + 1}" for n in range(5000)}
    with pytest.raises(Unreadable, match=why):
        Addresses(SYMBOLS | links).address(text)
