"""Checks recording, the replay and the shares against three real programs, by other means.

    python3 tests/trace/bench_real_programs.py BUILD_FOLDER [PROGRAM...]

Needs Debian's gnustep-base-runtime, unar, linux-perf and libc6-dbg.
"""
import collections
import csv
import ctypes
import glob
import io
import json
import os
import pathlib
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time

POOLBENCH = pathlib.Path(sys.argv[1]).resolve() / "bin/poolbench"
CENSUS = pathlib.Path(__file__).resolve().parent / "subject/census.m"
FOUNDATION = "libgnustep-base.so"
PAIRS = 11
MALLOC = re.compile(r"_int_(malloc|free|realloc)|malloc_consolidate|unlink_chunk|sysmalloc"
                    r"|(__libc_|c)?(malloc|calloc|realloc|free)\b")
PROGRAMS = {
    "autogsdoc": ["autogsdoc", "-Project", "Foundation", "-DocumentationDirectory", "manual",
                  *sorted(glob.glob("/usr/include/GNUstep/Foundation/*.h"))],
    "lsar": ["lsar", "files.tar"],
    "plparse": ["plparse", "catalogue.plist"],
}


def output(*words):
    return subprocess.run([str(word) for word in words], text=True, capture_output=True,
                          check=True).stdout


def make_inputs():
    with tarfile.open("files.tar", "w") as archive:
        for number in range(10000):
            archive.addfile(tarfile.TarInfo(f"folder-{number % 97}/file-{number}.txt"))
    pathlib.Path("catalogue.plist").write_text(
        '<?xml version="1.0" encoding="UTF-8"?><plist version="0.9"><array>' + "".join(
            f"<dict><key>title</key><string>book {number}</string><key>year</key><integer>"
            f"{1900 + number % 120}</integer><key>authors</key><array><string>{number % 89}"
            "</string></array></dict>\n" for number in range(15000)) + "</array></plist>")


def run(words, **variables):
    """Wall and CPU seconds."""
    shutil.rmtree("manual", ignore_errors=True)
    os.mkdir("manual")
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True,
                   env={**os.environ, **variables})
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def foundation_functions():
    """The ranges of the library's pool and counting code. It has no symbols for its methods."""
    library, runtime = ctypes.CDLL(FOUNDATION), ctypes.CDLL("libobjc.so.4")
    start, path = next((int(line.split("-")[0], 16), line.split()[-1])
                       for line in open("/proc/self/maps") if FOUNDATION in line)

    def call(name, *arguments, result=ctypes.c_void_p):
        getattr(runtime, name).restype = result
        return getattr(runtime, name)(*(ctypes.c_void_p(each) if isinstance(each, int) else each
                                        for each in arguments))

    def methods(class_name):
        for get in "objc_getClass", "objc_getMetaClass":
            count = ctypes.c_uint()
            listed = call("class_copyMethodList", call(get, class_name), ctypes.byref(count),
                          result=ctypes.POINTER(ctypes.c_void_p))
            for method in listed[:count.value]:
                yield (call("sel_getName", call("method_getName", method), result=ctypes.c_char_p),
                       call("method_getImplementation", method) - start)

    kinds = {address: "pools" for _, address in methods(b"NSAutoreleasePool")}
    for name, address in methods(b"NSObject"):
        if name in b"autorelease retain release alloc allocWithZone: dealloc".split():
            kinds[address] = "pools" if name == b"autorelease" else "counting"
    for name in ("NSAllocateObject NSDeallocateObject NSZoneMalloc NSZoneFree "
                 "NSIncrementExtraRefCount NSDecrementExtraRefCountWasZero").split():
        kinds[ctypes.cast(getattr(library, name), ctypes.c_void_p).value - start] = "counting"
        if "RefCount" in name:  # each only jumps to the function that -retain or -release uses
            jump = re.search(r"jmp +(\w+)", output("objdump", f"--disassemble={name}", path))
            kinds[int(jump[1], 16)] = "counting"
    ranges = re.findall(r"pc=(\w+)\.\.(\w+)", output("readelf", "--debug-dump=frames", path))
    return [(int(low, 16), int(high, 16), kinds[int(low, 16)], name)
            for low, high in ranges if int(low, 16) in kinds
            for name in [symbol_at(library, start + int(low, 16))]]


def symbol_at(library, address):
    info = (ctypes.c_void_p * 4)()
    library.dladdr(ctypes.c_void_p(address), info)
    return ctypes.string_at(info[2]).decode() if info[2] else None


def perf_shares(words, functions):
    """Self time, in percent of all samples, the kernel's included."""
    samples = collections.Counter()
    for _ in range(5):
        run(["perf", "record", "-q", "-e", "cpu-clock", "-F", "10000", "-o", "perf.data", *words])
        report = output("perf", "report", "-q", "-F", "sample,dso,sym", "-i", "perf.data")
        for count, library, symbol in re.findall(r"(\d+) +(\S+) +\[.\] (\S+)", report):
            offset = int(symbol, 16) if symbol.startswith("0x") else -1
            samples[next((kind for low, high, kind, name in functions if FOUNDATION in library
                          and (low <= offset < high or symbol == name)),
                         "malloc" if library == "libc.so.6" and MALLOC.match(symbol) else "other")
                    ] += int(count)
    return {kind: 100 * count / samples.total() for kind, count in samples.items()}


def check_recording(words):
    slowdowns, inflations = [], []
    for _ in range(PAIRS):
        pathlib.Path("t.trace").unlink(missing_ok=True)
        alone = run(words)
        slowdowns.append(run([POOLBENCH, "record", "--out", "t.trace", "--", *words])[0] / alone[0])
        about = json.loads(output(POOLBENCH, "inspect", "t.trace", "--format=json"))
        inflations.append(about["cpu_seconds"] / alone[1])
    print(f"  recording: {about['events']} events in {about['cpu_seconds']:.2f} s, "
          f"{about['bytes'] / about['events']:.2f} bytes each; wall time "
          f"{statistics.median(slowdowns):.2f}x, its CPU time {statistics.median(inflations):.2f}x")
    return about


def replay(*options):
    for stale in "r.csv", "r.json":
        pathlib.Path(stale).unlink(missing_ok=True)
    said = output(POOLBENCH, "run", "--trace", "t.trace", "--binding", "call", *options,
                  "--out", "r.csv")
    records = csv.DictReader(io.StringIO(output(POOLBENCH, "compare", "r.csv", "--format=csv")))
    return " ".join(said.split()), next(records)


def check_replay(words, about):
    run(words, LD_PRELOAD="./census.so", CENSUS="census.json")
    counted = json.loads(pathlib.Path("census.json").read_text())
    _, row = replay("--impl", "flat", "--measure", "memory", "--rounds", "1")
    print(f"  deaths in drains: {counted['deaths_in_drains']} counted, "
          f"{float(row['drain_deaths']) * about['autoreleases']:.0f} replayed")
    print(f"  peak live bytes, in jemalloc's classes: {counted['peak_in_size_classes']} counted, "
          f"{int(row['heap_peak_bytes']) - int(row['pool_peak_bytes'])} replayed")
    print(f"  objects are {100 * counted['objects'] / counted['mallocs']:.0f}% of its mallocs")


def check_shares(words, functions):
    said, _ = replay("--impl", "gnustep", "--rounds", "11")
    print("  poolbench:", re.search(r"own loop is \S+", said)[0], "|",
          said[said.index("pools are about"):])
    print("  perf:", ", ".join(f"{kind} {share:.2f}%" for kind, share in
                               sorted(perf_shares(words, functions).items())))
    savings = [1 - run(words, LD_PRELOAD="libjemalloc.so.2")[1] / run(words)[1]
               for _ in range(PAIRS)]
    print(f"  the program itself on jemalloc saves {100 * statistics.median(savings):.1f}%")


def main():
    make_inputs()
    output("gcc", "-O2", "-shared", "-fPIC", CENSUS, "-Wl,--no-as-needed", "-lgnustep-base",
           "-lobjc", "-o", "census.so")
    functions = foundation_functions()
    for name in sys.argv[2:] or PROGRAMS:
        print(name)
        check_replay(PROGRAMS[name], check_recording(PROGRAMS[name]))
        check_shares(PROGRAMS[name], functions)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
