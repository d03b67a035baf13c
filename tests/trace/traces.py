"""The trace formats a second time, from docs/trace-format.md alone, with events spelled as text.

Format 1, and the pools of any trace:

    |  a thread    (  push    )  pop    )2  pop two pools    {2 ... }  a drain of two pools
    n  a new object           3  the object three pending entries back

Format 2 has a word for each kind of KINDS, with its value if that is not 0: "born32 auto end".
"""
import re
import struct
import zlib

KINDS = "auto retain release born entry unseen drain push end thread cpu pool allocator".split()
MARKS = "(}|"


def leb128(number):
    groups = [number >> shift & 0x7F for shift in range(0, number.bit_length() or 1, 7)]
    return bytes(group | 0x80 for group in groups[:-1]) + bytes(groups[-1:])


def event_bytes(word):
    if word in MARKS:
        number = MARKS.index(word) << 2 | 3
    elif word[0] in "){":
        number = int(word[1:] or 1) << 2 | (1 if word[0] == ")" else 2)
    else:
        number = (0 if word == "n" else int(word)) << 2
    return leb128(number)


def pack(*payloads, version=1):
    data, checksum = b"\x89ARTRC\r\n" + struct.pack("<I", version), 0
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


def numbers_of(data, version):
    payloads, at = [], 12
    while size := struct.unpack_from("<H", data, at)[0]:
        payloads.append(data[at + 8:at + 8 + size])
        at += 8 + size
    assert pack(*payloads, version=version) == data
    return [sum((byte & 0x7F) << 7 * i for i, byte in enumerate(event))
            for event in re.findall(rb"[\x80-\xff]*[\x00-\x7f]", b"".join(payloads))]


def decode(data):
    return " ".join(map(spell, numbers_of(data, 1)))


def encode_2(text):
    events, last = [], 0
    for name, digits in re.findall(r"([a-z]+)(\d*)", text):
        kind, value = KINDS.index(name), int(digits or 0)
        if kind < 3:
            last, value = value, 2 * (value - last) if value >= last else 2 * (last - value) - 1
        events.append(leb128(value << 3 | kind if kind < 7 else value << 6 | kind - 7 << 3 | 7))
    return pack(*(b"".join(events[at:at + 800]) for at in range(0, len(events), 800)), version=2)


def events_2(data):
    last = 0
    for number in numbers_of(data, 2):
        value, kind = divmod(number, 8)
        if kind == 7:
            value, kind = value // 8, 7 + value % 8
        if kind < 3:
            last = value = last + (-(value + 1) // 2 if value % 2 else value // 2)
        yield KINDS[kind], value


class Thread:
    def __init__(self):
        self.words, self.pools, self.frames = [], [], []
        self.entries, self.unseen = [], []


class Program:
    """Follows a trace of format 2.

    `lives` has, by birth, a size and then what befell the object, as in [32, "auto", "pool",
    "dies"]. A word ends in "@1" for that thread, and in "<7" inside the dealloc of that birth.
    """

    def __init__(self, data):
        self.threads, self.lives, self.counts, self.births, self.vacant = [], [], [], {}, []
        for kind, value in events_2(data):
            getattr(self, "on_" + kind, lambda _: None)(value)

    def pools(self):
        """As format 1 spells them, but with each thread's two kinds of entry counted apart."""
        text = " ".join(" ".join(["|", *thread.words]) for thread in self.threads)
        return re.sub(r"\{(\d*) \}", r")\1", text)

    def on_thread(self, number):
        self.threads += [Thread()] * (number == len(self.threads))
        self.number, self.thread = number, self.threads[number]

    def on_push(self, _):
        self.thread.words.append("(")
        self.thread.pools.append((len(self.thread.entries), len(self.thread.unseen)))

    def on_drain(self, count):
        self.thread.words.append("{" + (str(count) if count > 1 else ""))
        self.thread.frames.append({"level": len(self.thread.pools) - count, "cursor": 0})

    def on_end(self, _):
        thread = self.thread
        if (level := thread.frames.pop().get("level")) is not None:
            thread.words.append("}")
            entries, unseen = thread.pools[level]
            del thread.pools[level:], thread.entries[entries:], thread.unseen[unseen:]

    def on_unseen(self, distance):
        self.thread.words.append(str(distance or "n"))
        self.thread.unseen.append(distance)

    def on_born(self, size):
        self.births[self.vacant.pop() if self.vacant else len(self.births)] = len(self.lives)
        self.lives.append([size])
        self.counts.append(1)

    def count(self, number, word, change):
        birth, frames = self.births[number], self.thread.frames
        inside = f"<{frames[-1]['dying']}" if frames and "dying" in frames[-1] else ""
        self.lives[birth].append(word + (f"@{self.number}" if self.number else "") + inside)
        self.counts[birth] += change
        if not self.counts[birth]:
            self.lives[birth].append("dies")
            self.vacant.append(number)
            frames.append({"dying": birth})

    def on_retain(self, number):
        self.count(number, "retain", 1)

    def on_release(self, number):
        self.count(number, "release", -1)

    def on_auto(self, number):
        entry, entries = (number, self.births[number]), self.thread.entries
        repeats = self.counts[entry[1]] > 1 and entry in entries
        self.thread.words.append(str(entries[::-1].index(entry) + 1) if repeats else "n")
        entries.append(entry)
        self.count(number, "auto", 0)

    def on_entry(self, skipped):
        thread, drain = self.thread, self.thread.frames[-1]
        first = thread.pools[drain["level"]][0]
        position = (drain["cursor"] + skipped) % (len(thread.entries) - first)
        drain["cursor"] = position + 1
        self.count(thread.entries[first + position][0], "pool", -1)
