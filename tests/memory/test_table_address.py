import pytest

from companion.memory.chains import Chain
from companion.memory.cheat_table.address import Unreadable, parse_address, parse_offset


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
    assert parse_address(text, "edge.exe") == chain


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
        parse_address(text, "edge.exe")
