"""The trace format a second time, from docs/traces.md alone, with events spelled as text:

    |  a thread    (  push    )  pop    )2  pop two pools    {2 ... }  a drain of two pools
    n  a new object           3  the object three pending entries back
"""
import re
import struct
import zlib

HEADER = b"\x89ARTRC\r\n" + struct.pack("<I", 1)
MARKS = "(}|"


def event_bytes(word):
    if word in MARKS:
        number = MARKS.index(word) << 2 | 3
    elif word[0] in "){":
        number = int(word[1:] or 1) << 2 | (1 if word[0] == ")" else 2)
    else:
        number = (0 if word == "n" else int(word)) << 2
    groups = [number >> shift & 0x7F for shift in range(0, number.bit_length() or 1, 7)]
    return bytes(group | 0x80 for group in groups[:-1]) + bytes(groups[-1:])


def pack(*payloads):
    data, checksum = HEADER, 0
    for payload in (*payloads, b""):
        checksum = zlib.crc32(payload, checksum)
        data += struct.pack("<HHI", len(payload), len(payload) ^ 0xFFFF, checksum) + payload
    return data


def encode(*blocks):
    return pack(*(b"".join(map(event_bytes, text.split())) for text in blocks))


def spell(number):
    argument, kind = divmod(number, 4)
    if kind == 0:
        return str(argument or "n")
    if kind == 3:
        return MARKS[argument]
    return "){"[kind - 1] + ("" if argument == 1 else str(argument))


def decode(data):
    payloads, at = [], len(HEADER)
    while size := struct.unpack_from("<H", data, at)[0]:
        payloads.append(data[at + 8:at + 8 + size])
        at += 8 + size
    assert pack(*payloads) == data
    events = re.findall(rb"[\x80-\xff]*[\x00-\x7f]", b"".join(payloads))
    return " ".join(spell(sum((byte & 0x7F) << 7 * i for i, byte in enumerate(event)))
                    for event in events)
