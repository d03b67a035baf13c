"""What pool, counting and allocator each give: the table, the sentence and the chart."""
import re
from xml.etree import ElementTree

from driver import CommandTest
from synthetic import COLUMNS, samples, write

NURSERY = "flat:counting=biased:allocator=nursery"
STEPS = {"dedup": 16, "vector": 11, "flat": 10, "flat:counting=biased": 8, NURSERY: 2}


def configurations(costs, **fields):
    """As `run` writes the contenders that fix axes."""
    for row in samples(costs, **{"workload": "mix", "counting": "atomic", **fields}):
        fixed = dict(each.split("=") for each in row["impl"].split(":")[1:])
        yield {**row, **fixed, "in_scenario": " ".join(f"{axis}={row[axis]}" for axis in fixed)}


class Breakdown(CommandTest):
    def compare(self, rows, *words):
        write(self.folder / "run.csv", rows, [*COLUMNS, "in_scenario"])
        return re.sub(r"\s+", " ", self.poolbench("compare", "run.csv", *words).stdout)

    def test_each_part_is_a_step(self):
        text = self.compare(configurations(STEPS))
        self.assertIn("dedup pool, atomic counts, jemalloc allocator 16.0 1.00 "
                      "+ flat pool 10.0 1.60 1.60 to 1.60 1.60 "
                      "+ biased counts 8.00 1.25 1.25 to 1.25 2.00 "
                      "+ nursery allocator 2.00 4.00 4.00 to 4.00 8.00", text)
        self.assertIn("1.60x from flat pool; 1.25x from biased counts; 4.00x from nursery "
                      "allocator; 8.00x in all.", text)
        self.assertIn("(1 thread, on here)", text, "not all are atomic, or on jemalloc")

    def test_it_starts_from_the_baseline_and_joins_steps_that_were_not_measured(self):
        text = self.compare(configurations({"dedup": 16, "vector": 11, "flat": 10, NURSERY: 2}),
                            "--baseline", "vector")
        self.assertIn("+ flat pool 10.0 1.10 1.10 to 1.10 1.10 "
                      "+ biased counts, nursery allocator 2.00 5.00", text)

    def test_other_axes_make_no_breakdown(self):
        text = self.compare(configurations({"dedup": 16, "flat:counting=biased:threads=2": 8}))
        self.assertNotIn("each give", text)
        self.assertNotIn("whole configurations", text)

    def test_a_pool_does_not_lose_to_a_configuration_shown_on_the_side(self):
        others = [row for size in (1, 2) for row in samples({"dedup": 4, "flat": 2},
                                                            params=f"size={size}")]
        text = self.compare([*configurations(STEPS), *others])
        self.assertIn("flat wins", text)
        self.assertIn("No scenario shows it losing. As whole configurations on mix", text)

    def test_the_chart(self):
        self.compare(configurations({**STEPS, "flat:counting=biased": 12.5}))
        self.poolbench("plot", "run.csv", "--out", "report")
        words = ElementTree.parse(self.folder / "report/breakdown.svg").getroot().itertext()
        self.assertLessEqual({"16.0 ns", "+ flat pool", "10.0 ns, 1.60× faster",
                              "12.5 ns, 1.25× slower", "In all, 8.00× faster"}, set(words))
