"""Includes point one way: harness -> workloads -> impls, and no two folders include each other."""
import graphlib
import pathlib
import re
import unittest

from driver import SOURCE

LAYERS = ["impls", "workloads", "harness"]


def folder_graph():
    graph = {}
    for path in (path for layer in LAYERS for path in (SOURCE / layer).rglob("*.[chm]*")):
        folder = path.parent.relative_to(SOURCE)
        for name in re.findall(r'^#include "(.*/.*)"', path.read_text(), re.MULTILINE):
            included = pathlib.Path(name if (SOURCE / name).exists() else f"impls/{name}").parent
            # Subfolders of the workloads count as one, and so do those of a stage.
            ends = ["/".join(each.parts[:1 if each.parts[0] == "workloads" else 2])
                    for each in (folder, included)]
            graph.setdefault(ends[0], set()).update({ends[1]} - {ends[0]})
    return graph


def faults(graph):
    found = [f"{folder} includes {other}" for folder in graph for other in graph[folder]
             if LAYERS.index(other.split("/")[0]) > LAYERS.index(folder.split("/")[0])
             or (folder, other) in {("harness/run", "harness/sample"),
                                    ("harness/analysis", "harness/report")}]
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        found.append(" <- ".join(error.args[1]))
    return found


class Includes(unittest.TestCase):
    def test_they_point_one_way(self):
        self.assertIn("harness/plan", folder_graph()["harness/run"])
        self.assertEqual(faults(folder_graph()), [])

    def test_a_wrong_one_is_found(self):
        for folder, other in ("harness/plan", "harness/run"), ("impls/core", "workloads"):
            graph = folder_graph()
            graph.setdefault(folder, set()).add(other)
            self.assertTrue(faults(graph))
