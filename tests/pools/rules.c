/* The cases of `poolbench check`, on the pool as a program compiles it. */
#include "harness/check/check.h"
#include "tests/pools/support/fixtures.h"

TEST(every_rule_of_check_holds) {
    arpool_plugin compiled_here = *ARPOOL_POOL;
    compiled_here.push = arpool_impl_push;
    compiled_here.autorelease = arpool_impl_add;
    compiled_here.pop = arpool_impl_pop;
    checker self = {&compiled_here, .seed = CHECK_DEFAULT_SEED + 1};
    for (const check_rule *rule = check_rules; rule->name; rule++) {
        char *failure = check_rule_applies(rule, self.pool) ? check_one_rule(&self, rule) : NULL;
        if (failure)
            fail_msg("%s:\n%s", rule->name, failure);
    }
}

TEST(the_optional_rules_are_promised) {
    unsigned all = ARPOOL_PROMISE_THREAD_EXIT | ARPOOL_PROMISE_BAD_TOKENS;
    if (strcmp(ARPOOL_POOL->name, "dedup") != 0)
        all |= ARPOOL_PROMISE_NEWEST_FIRST;
    if (strcmp(ARPOOL_POOL->name, "flat") == 0)
        all |= ARPOOL_PROMISE_STALE_TOKENS;
    assert_int_equal(ARPOOL_POOL->promises, all);
}
