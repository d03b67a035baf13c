"""Mistakes that stop the program, and say why."""
from programs import ABORTED, CC, ProgramTest

PROGRAM = """
#include <arpool/queue.h>
#include <arpool/transaction.h>

void wait_for(void *queue) { arpool_queue_wait(queue); }

int main(void) { %s; }
"""


class ScopeMisuseTest(ProgramTest):
    def assert_stops(self, statements, cause):
        source = self.folder / "mistake.c"
        source.write_text(PROGRAM % statements)
        done = self.run_program(self.build(CC, source, "arpool-scopes"), status=ABORTED)
        self.assertRegex(done.stderr, f"^arpool: .*{cause}")

    def test_commit_without_begin(self):
        self.assert_stops("arpool_transaction_commit()", "commit without begin")

    def test_an_implicit_transaction_is_no_begin(self):
        self.assert_stops("arpool_layer_set(arpool_layer_new(), ARPOOL_LAYER_X, 1);"
                          "arpool_transaction_commit()", "commit without begin")

    def test_unknown_property(self):
        self.assert_stops("arpool_layer_set(arpool_layer_new(), 9, 1)", "no property 9")

    def test_job_waits_for_its_own_queue(self):
        self.assert_stops("arpool_queue *queue = arpool_queue_new(1);"
                          "arpool_queue_submit(queue, wait_for, queue, NULL);"
                          "arpool_queue_free(queue)", "its own queue")
