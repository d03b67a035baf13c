"""`poolbench plot`: which figures it draws, and what the page holds."""
import base64
import hashlib
import html.parser
import json
import re
from xml.etree import ElementTree

from driver import SOURCE, CommandTest
from synthetic import ALL_COLUMNS, COLUMNS, extras, failed, samples, write

POOLS = {"baseline": 4, "flat/inline": 1, "protected": 10000, "none": 0.3}


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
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
        names = self.plot(rows, {"traces": [described]})
        self.assertEqual({re.sub(r"-\d+$", "", name) for name in names}, {
            "mean-speedup", "speedup", "speedup-heat-map", "rounds", "cost-by-size",
            "heap-by-size", "pool-bytes-by-size", "pause-by-size", "pause-by-every",
            "throughput-by-threads", "cost-by-counting", "cost-by-allocator", "cost-by-every",
            "heap-by-every", "pool-bytes-by-every", "pauses", "memory-against-speed",
            "heap-against-speed", "trace-pool-sizes", "trace-depths", "trace-repeat-distances",
            "trace-coalescing", "trace-object-sizes", "trace-lifetimes"})
        self.assertLessEqual({"cost (ns per operation)", "1", "256", "none (floor)"},
                             set(self.words_in("cost-by-size")))

    def test_names_stay_text_and_the_page_stands_alone(self):
        name = r"_<script>$\x$&amp;"
        details = {"command": "poolbench run '<script>'", "machine": {"cpu": "Zen", "cores": 64}}
        self.plot(samples({"baseline": 4, name: 1}, params=name), details)
        self.assertEqual(self.words_in("speedup").count(name), 1)
        self.assertIn("4.00", self.words_in("speedup-heat-map"))
        page = Page(self.folder / "report/index.html")
        self.assertEqual(page.tags.count("script"), 1)
        for expected in name, details["command"], "Zen", "64", "4.00 to 4.00":
            self.assertIn(expected, page.text)
        self.assertEqual({link[:5] for link in page.links if link[0] != "#"}, {"data:"})

    def test_the_page_opens_with_the_answer_and_may_sort(self):
        self.plot(samples({"baseline": 4, "flat": 1, "slow": 8}))
        page = (self.folder / "report/index.html").read_text()
        self.assertRegex(page[:page.index("<table")],
                         r"(?s)flat wins: it is 4.00x.*A <b>binding</b> is.*<img alt=.Mean speedup")
        colours = dict(re.findall(r"data-value=(\S+) style=background:rgba\((\d+)", page))
        self.assertEqual(colours, {"4": "33", "0.5": "214"})
        script = re.search(r"(?s)<script>(.*)</script>", page)[1]
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        self.assertIn(f"script-src 'sha256-{digest}'", page)

    def test_any_parameter_or_setting_has_a_curve(self):
        rows = [row for fan in (5, 1, 4) for row in samples(
            {"baseline": 4, "flat": fan, "protected": 9000}, 6, params=f"fan/out={fan} kind=a")]
        rows += samples({f"mine:step={step}": 1 + step / 100 for step in (100, 2, 30)}, 6)
        self.assertEqual({name for name in self.plot(rows) if "-by-" in name},
                         {"cost-by-fan_out", "cost-by-step"})
        self.assertIn("Off the scale: protected, 9,000", self.words_in("cost-by-fan_out"))
        self.assertEqual(self.words_in("cost-by-step").count("mine"), 1)
        figure = ElementTree.parse(self.folder / "report/cost-by-fan_out.svg")
        one, four, five = (float(text.get("x")) for tick in figure.iterfind(".//*[@id]")
                           if tick.get("id").startswith("xtick")
                           for text in tick.iterfind(".//{*}text"))
        self.assertAlmostEqual((four - one) / (five - four), 3, places=3)

    def test_a_chart_of_two_runs(self):
        write(self.folder / "old.csv", samples({"baseline": 4, "flat": 1}))
        write(self.folder / "new.csv", samples({"baseline": 4, "flat": 1.5}))
        self.poolbench("plot", "old.csv", "--against", "new.csv", "--out", "report")
        self.assertLessEqual({"flat", "fill size=256", "0.7"}, set(self.words_in("change")))
        self.assertIn("The worst is flat/call on fill size=256: +50.0%",
                      Page(self.folder / "report/index.html").text)

    def test_only_what_the_data_supports_is_drawn(self):
        self.assertEqual(self.plot(map(failed, samples(POOLS))), set())
        self.assertEqual(self.plot(samples(POOLS, rounds=1)),
                         {"mean-speedup", "speedup", "speedup-heat-map"})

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
