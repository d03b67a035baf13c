"""`poolbench plot`: which figures it draws, and what the page holds."""
import html.parser
import json
from xml.etree import ElementTree

from driver import SOURCE, CommandTest
from synthetic import ALL_COLUMNS, COLUMNS, extras, failed, samples, write

POOLS = {"baseline": 4, "flat/inline": 1, "protected": 10000, "none": 0.3}


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


class Plot(CommandTest):
    def plot(self, rows, details=None):
        write(self.folder / "run.csv", rows, ALL_COLUMNS)
        if details:
            (self.folder / "run.json").write_text(json.dumps(details))
        self.poolbench("plot", "run.csv", "--out", "report")
        names = {path.stem for path in self.folder.glob("report/*.svg")}
        for name in names:
            self.assertEqual((self.folder / f"report/{name}.png").read_bytes()[1:4], b"PNG")
        return names

    def words_in(self, name):
        figure = ElementTree.parse(self.folder / f"report/{name}.svg")
        return [text.strip() for text in figure.getroot().itertext()]

    def test_every_figure(self):
        trace = SOURCE / "workloads/traces/xmlparse.trace"
        described = json.loads(self.poolbench("inspect", trace, "--format=json").stdout)
        rows = [row for fields in (
            {}, {"params": "size=1"}, {"threads": 2}, {"counting": "atomic"},
            {"allocator": "system"}, {"workload": "temporaries", "params": "every=1"},
            {"workload": "temporaries", "params": "every=100"},
        ) for row in samples(POOLS, noise=0.02, more=extras, **fields)]
        self.assertEqual(self.plot(rows, {"traces": [described]}), {
            "speedup", "speedup-heat-map", "cost-by-size",
            "throughput-by-threads", "cost-by-counting", "cost-by-allocator", "cost-by-every",
            "heap-by-every", "pool-bytes-by-every", "pauses", "memory-against-speed",
            "heap-against-speed", "trace-pool-sizes", "trace-depths", "trace-repeat-distances",
            "trace-coalescing", "trace-object-sizes", "trace-lifetimes"})
        self.assertLessEqual({"cost (ns per operation)", "1", "10k", "none (floor, not a pool)"},
                             set(self.words_in("cost-by-size")))

    def test_names_stay_text_and_the_page_stands_alone(self):
        name = r"_<script>$\x$&amp;"
        details = {"command": "poolbench run '<script>'", "machine": {"cpu": "Zen", "cores": 64}}
        self.plot(samples({"baseline": 4, name: 1}, params=name), details)
        self.assertEqual(self.words_in("speedup").count(name), 1)
        self.assertIn("4.00", self.words_in("speedup-heat-map"))
        page = Page(self.folder / "report/index.html")
        self.assertNotIn("script", page.tags)
        for expected in name, details["command"], "Zen", "64", "4.00 to 4.00":
            self.assertIn(expected, page.text)
        self.assertEqual({link[:5] for link in page.links if link[0] != "#"}, {"data:"})

    def test_only_what_the_data_supports_is_drawn(self):
        self.assertEqual(self.plot(map(failed, samples(POOLS))), set())
        self.assertEqual(self.plot(samples(POOLS, rounds=1)), {"speedup", "speedup-heat-map"})

    def test_zero_has_a_place_on_logarithmic_axes(self):
        self.plot([*samples({"baseline": 4}, pool_peak_bytes=4096, heap_peak_bytes=0),
                   *samples({"none": 1}, pool_peak_bytes=0)])
        self.assertLessEqual({"0", "4k"}, set(self.words_in("memory-against-speed")))

    def test_the_heap_over_time(self):
        rows = samples({"flat": 1, "flat/inline": 1}, heap_timeline="0 0 500 40000 500 0 1000 4e4")
        write(self.folder / "run.csv", rows, [*COLUMNS, "heap_timeline"])
        self.poolbench("plot", "run.csv", "--out", "report")
        self.assertLessEqual({"flat", "40k", "1k"}, set(self.words_in("heap-over-time")))

    def test_another_page_is_not_replaced(self):
        write(self.folder / "run.csv", samples(POOLS))
        (self.folder / "index.html").write_text("mine")
        self.assert_refused("not a poolbench report", "plot", "run.csv", "--out", ".")
        self.assertEqual((self.folder / "index.html").read_text(), "mine")
        self.assert_refused("cannot write to the folder", "plot", "run.csv", "--out", "run.csv")
        self.assert_refused("--out DIR", "plot", "run.csv")
