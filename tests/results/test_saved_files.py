"""A stored results file reads the same however a spreadsheet or editor has saved it."""
import csv
import io
import pathlib
import random
import re
import subprocess

from driver import POOLBENCH, CommandTest, parse_csv

STORED = pathlib.Path(__file__).with_name("version-1.csv")
TEXT = STORED.read_text(encoding="utf-8")
HEADER, *ROWS = csv.reader(io.StringIO(TEXT))


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def with_numbers(spell):
    return [HEADER] + [[spell(cell) if re.fullmatch(r"[\d.e+]+", cell) else cell for cell in row]
                       for row in ROWS]


def with_cell(column, text):
    changed = [text if name == column else cell for name, cell in zip(HEADER, ROWS[1])]
    return saved([HEADER, ROWS[0], changed])


DECIMAL_COMMAS = with_numbers(lambda cell: cell.replace(".", ","))
GROUPED = with_numbers(lambda cell: f"{float(cell):,}".translate(str.maketrans(".,", ",.")))
FORMS = {
    "byte-order mark": "\ufeff" + TEXT,
    "UTF-16": saved([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "no final newline": TEXT.rstrip(),
    "semicolons": saved([HEADER, *ROWS], delimiter=";"),
    "decimal commas": saved(DECIMAL_COMMAS, delimiter=";"),
    "quoted decimal commas": saved(DECIMAL_COMMAS),
    "thousands": saved(GROUPED, delimiter=";"),
    "spaces": TEXT.replace(",", " , "),
    "header in capitals": saved([[name.upper() for name in HEADER], *ROWS]),
    "some rows in capitals": TEXT.replace("baseline,call,fill", "BASELINE,Call,FILL", 1)
                                 .replace(",ok,", ",OK,"),
    "columns reversed": saved(row[::-1] for row in [HEADER, *ROWS]),
    "extra column": saved([["my notes", *HEADER]] + [["a,\nb", *row] for row in ROWS]),
    "empty rows": TEXT.replace("\n", "\n\n,,,\n"),
    "title": 'Cost by workload, 5" disk\n\n' + TEXT,
    "rows shuffled": saved([HEADER, *random.Random(1).sample(ROWS, len(ROWS))]),
    "joined": "\ufeff".join([
        saved([HEADER, *ROWS[:5]]),
        saved([["Part two"], HEADER, *DECIMAL_COMMAS[6:9]], delimiter=";"),
        saved((row[::-1] for row in [HEADER, *ROWS[8:]]), quoting=csv.QUOTE_ALL)]),
    "joined with itself": TEXT + TEXT,
    "torn last line": TEXT + TEXT.splitlines()[1][:70],
}


class SavedFiles(CommandTest):
    def save(self, content):
        path = self.folder / "saved.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path.name

    def compare(self, path, *words, **options):
        return self.poolbench("compare", path, "--format", "csv", *words, **options).stdout

    def test_version_1_has_the_right_values(self):
        flat, = (row for row in parse_csv(self.compare(STORED, "--baseline=baseline/call"))
                 if (row["impl"], row["threads"]) == ("flat", "2"))
        self.assertAlmostEqual(float(flat["speedup"]), 3.2, delta=0.05)
        self.assertEqual([flat[name] for name in ("host", "pause_p99_ns", "cycles_per_op")],
                         ["zürich", "2000", "12"])

    def test_version_2_has_the_right_values(self):
        table = parse_csv(self.compare(STORED.with_name("version-2.csv")))
        self.assertEqual([(row["impl"], row["counting"], row["speedup"][:5], row["pairs"])
                          for row in table],
                         [("baseline", "plain", "1", "7"),
                          ("flat:counting=biased", "biased", "0.773", "7"),
                          ("none", "plain", "1.541", "7")])
        self.assertEqual(table[2]["reason"], "the floor, not a pool")

    def test_every_form_reads_the_same(self):
        expected = self.compare(STORED)
        for name, content in FORMS.items():
            with self.subTest(name):
                self.assertEqual(self.compare(self.save(content)), expected)
        self.assertEqual(self.compare("/dev/stdin", input=TEXT), expected)

    def test_faults_name_line_and_cause(self):
        whole_numbers = with_numbers(lambda cell: "1")
        whole_numbers[1][HEADER.index("ns_per_op")] = "1,250"
        for cause, content in [
            (":3: ns_per_op is 'n/a', not a number", with_cell("ns_per_op", "n/a")),
            (":3: ns_per_op is '-1', which is negative", with_cell("ns_per_op", "-1")),
            (":3: status is 'ok', but ns_per_op is 0", with_cell("ns_per_op", "0")),
            (":3: status is 'ok', but ns_per_op is empty", with_cell("ns_per_op", "")),
            (":3: ns_per_op is '1,5', but the numbers before", with_cell("ns_per_op", "1,5")),
            (":2: ns_per_op is '1,250', where the comma may", saved(whole_numbers)),
            (":3: round is '1.5', not a whole number", with_cell("round", "1.5")),
            (":3: format is '3', from a later release", with_cell("format", "3")),
            (":3: impl is empty", with_cell("impl", "")),
            (":1: the header has no column 'ns_per_op'", TEXT.replace("ns_per_op", "ns")),
            (":1: two columns are named 'round'", TEXT.replace("seed", "Round")),
            (":2: the row has 5 cells", saved([HEADER, ROWS[0][:5], ROWS[1]])),
            (":2: the row has 37 cells", saved([HEADER, ROWS[0] + ["1"]])),
            (":2: a quotation mark is never closed", TEXT.replace("baseline", '"baseline', 1)),
            (":2: host is 'z\ufffdrich', not UTF-8", TEXT.encode("latin-1")),
            (":1: this is not text", b"PK\3\4\0\0"),
            (":1: the line is longer than 1 MiB", "x" * (2 << 20)),
            (" is not a results file", "a,b\n1,2\n"),
            (" is not a results file", ""),
            (" has a header but no results", saved([HEADER])),
        ]:
            with self.subTest(cause):
                self.assert_refused("saved.csv" + cause, "compare", self.save(content))
        self.assert_refused("missing.csv: No such file", "compare", "missing.csv")
        self.assert_refused("Is a directory", "compare", ".")

    def test_damage_never_crashes_the_reader(self):
        chance = random.Random(1)
        for _ in range(150):
            damaged = bytearray(TEXT.encode())
            for _ in range(3):
                damaged[chance.randrange(len(damaged))] = chance.choice(b'\0\n\r",;.e-09\xff')
            done = subprocess.run([POOLBENCH, "compare", self.save(bytes(damaged))],
                                  cwd=self.folder, capture_output=True)
            self.assertIn(done.returncode, (0, 2), done.stderr)
