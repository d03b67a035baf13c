"""Results files with known answers."""
import csv
import random

COLUMNS = ("format,run,host,impl,binding,workload,params,counting,allocator,threads,cpus,round,"
           "status,ops,seconds,ns_per_op,ops_per_second").split(",")


def extras(cost):
    """Every optional column."""
    return dict(seed=1, fill_ns=cost * 0.25, drain_ns=cost * 0.75, pause_p50_ns=100,
                pause_p99_ns=2000, pause_p999_ns=30000, pause_max_ns=4e6, clock_ns=20.5,
                pool_peak_entries=1024, pool_peak_bytes=12288, pool_kept_bytes=0,
                heap_peak_bytes=3 << 20, page_faults=7, context_switches=2, cycles=12000000,
                instructions=30000000, cache_misses=1000, branch_misses=2000, thread_shares="1")


def samples(costs, rounds=12, noise=0.0, chance=random.Random(1), more=None, **fields):
    """`costs` maps "pool" or "pool/binding" to ns per operation; `fields` set other columns."""
    for number in range(1, rounds + 1):
        for name, true_cost in costs.items():
            impl, binding = name.rsplit("/", 1) if "/" in name else (name, "call")
            cost, threads = true_cost * chance.lognormvariate(0, noise), fields.get("threads", 1)
            yield {"format": 1, "run": "first", "host": "here", "impl": impl, "binding": binding,
                   "workload": "fill", "params": "size=256", "counting": "plain",
                   "allocator": "jemalloc", "threads": 1, "cpus": "0", "round": number,
                   "status": "ok", "ops": 1000000, "seconds": cost / 1e3 / threads,
                   "ns_per_op": cost, "ops_per_second": threads * 1e9 / cost,
                   **(more(cost) if more else {}), **fields}


def failed(row, status="crashed: SIGSEGV"):
    return {**row, "status": status, "ops": "", "seconds": "", "ns_per_op": "",
            "ops_per_second": ""}


def write(path, rows, columns=COLUMNS):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows({name: f"{value:.9g}" if isinstance(value, float) else value
                          for name, value in row.items()} for row in rows)
    return path


ALL_COLUMNS = COLUMNS + list(extras(1))
