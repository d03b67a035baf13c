/* A model of impls/core/biased.c, with its fast paths in detail/count.h and the weak load's retain.
 * An owner and two other threads do anything to one object. Each atomic instruction is one d_step,
 * as is a compare-and-swap loop whose failed tries change nothing. Memory is sequentially
 * consistent: TSan checks orderings.
 *
 * Checked: nothing touches the object or the owner's record once freed; only the owner changes its
 * count, which stays within its bits; the object dies only with no reference left; in the end both
 * have been freed. Each FAULT_ macro seeds one mistake.
 */
#define THREADS 3
#define OWNER_COUNT_MAX 2
#define BATCH 1

/* The object's word, and its side record. */
bool has_owner = true;
short owner_count = 1;
bool has_side_record, merged, queued, weak;
short shared;

mtype = { empty_list, has_entry, closed };
mtype remote_list = empty_list;
short objects = 1, objects_after_exit;
bool has_bias[THREADS]; /* the thread's record is at the address that the object was made with */

/* The truth. Any thread may release a reference, or borrow one for an operation. */
byte references = 1, borrowers, retains_left = 3;
bool dead, record_freed;

#define may_release(n) (references >= n + (borrowers > 0))
#define is_mine (seen_owner && has_bias[me])
#define none_left (merged && !queued && shared == 0)

inline load() { d_step { assert(!dead); seen_owner = has_owner; seen_count = owner_count } }

inline set_count(count) {
    assert(me == 0 && !dead && has_owner);
    owner_count = count;
    assert(owner_count >= 1 && owner_count <= OWNER_COUNT_MAX)
}

inline make_side_record() { d_step { assert(!dead); has_side_record = true } }

inline destroy_if_last() {
    if
    :: d_step { last; assert(!dead && references == 0); dead = true }
    :: !last
    fi
}

inline owner_unref(change) {
    d_step {
        assert(!record_freed);
        objects_after_exit = objects_after_exit + change;
        record_freed = objects_after_exit == 0
    }
}

inline subtract(n) {
    assert(!dead);
    shared = shared - n;
    assert(!merged || shared >= 0);
    last = none_left
}

inline merge(n, unqueue) {
    load();
    d_step {
#ifdef FAULT_merged_twice
        shared = shared + seen_count;
#else
        shared = shared + (merged -> 0 : seen_count);
#endif
        merged = true; queued = queued && !unqueue; seen_queued = queued;
        subtract(n)
    }
}

inline clear_owner() { d_step { assert(!dead); has_owner = false } }

inline merge_as_owner(n) {
    clear_owner();
    merge(n, false);
#ifdef FAULT_queued_is_not_counted
    objects--
#else
    objects = objects - !seen_queued
#endif
}

inline finish_queued() { clear_owner(); merge(1, true) }

inline enqueue() {
    if
    :: d_step { remote_list != closed; assert(!record_freed); remote_list = has_entry }
    :: d_step { remote_list == closed; assert(!record_freed) };
#ifdef FAULT_record_freed_before_merge
        owner_unref(-1); finish_queued()
#else
        finish_queued(); owner_unref(-1)
#endif
    fi
}

inline drop_remote(n) {
    if
    :: merged || (seen_owner && queued) -> d_step { subtract(n) }
    :: !merged && !seen_owner -> merge(n, false)
    :: d_step { !merged && seen_owner && !queued && shared >= n; subtract(n) }
    :: d_step { !merged && seen_owner && !queued && shared < n; queued = true; subtract((n - 1)) };
        enqueue()
    fi
}

/* drop_and_take_batch, and the merge if that finds too little. */
inline drop_as_owner(n) {
    do
    :: seen_count <= BATCH && shared >= n + BATCH ->
        d_step { set_count(seen_count + BATCH) };
        if
        :: d_step { shared >= n + BATCH; subtract((n + BATCH)) }; break
#ifdef FAULT_batch_is_not_undone
        :: shared < n + BATCH
#else
        :: d_step { set_count(seen_count) } /* a weak compare-and-swap can always fail */
#endif
        fi
    :: else -> merge_as_owner(n); break
    od
}

inline biased_drop(n) {
    load();
    if
#ifdef FAULT_disowned_ignores_side_record
    :: !seen_owner && seen_count == n -> last = true
#else
    :: !seen_owner && seen_count == n && !has_side_record -> last = true
#endif
    :: else ->
        make_side_record();
        if
        :: is_mine -> drop_as_owner(n)
        :: else -> drop_remote(n)
        fi
    fi
}

inline release(n) {
    load();
    if
#ifdef FAULT_owner_ignores_side_record
    :: d_step { is_mine && seen_count == n; objects--; last = true }
#else
    :: d_step { is_mine && seen_count == n && !has_side_record; objects--; last = true }
#endif
    :: d_step { is_mine && seen_count > n; set_count(seen_count - n) }
    :: !is_mine || seen_count <= n -> biased_drop(n) /* also right without the first shortcut */
    fi;
    destroy_if_last()
}

/* The second way is open to the owner at any count, for a retain of many. */
inline raise() {
    if
    :: d_step { is_mine && seen_count < OWNER_COUNT_MAX; set_count(seen_count + 1); references++ }
    :: make_side_record();
        if
        :: d_step { is_mine && seen_count > BATCH; shared = shared + 1 + BATCH; references++ };
            d_step { set_count(seen_count - BATCH) }
        :: d_step { !(is_mine && seen_count > BATCH); assert(!dead); shared++; references++ }
        fi
    fi
}

/* The side record keeps the word readable after death: see weak.pml. */
inline retain_unless_dead() {
    d_step { seen_owner = has_owner && !dead; seen_count = (dead -> 0 : owner_count) };
    if
    :: seen_count == 0
    :: is_mine -> raise()
    :: seen_count && !is_mine && none_left
    :: d_step { seen_count && !is_mine && !none_left; assert(!dead); shared++; references++ }
    fi
}

inline disown() {
    load();
    if
#ifdef FAULT_disown_ignores_count
    :: !has_side_record ->
        d_step { assert(me == 0 && !dead); objects--; has_owner = false; owner_count = 1 }
#else
    :: seen_count == 1 && !has_side_record ->
        d_step { assert(me == 0 && !dead); objects--; has_owner = false }
#endif
    :: else -> make_side_record(); merge_as_owner(0); assert(!last)
    fi
}

inline take_remote_list(replacement) {
    if
    :: d_step { remote_list == has_entry; remote_list = replacement; objects-- };
        finish_queued(); destroy_if_last()
    :: d_step { remote_list != has_entry; remote_list = replacement }
    fi
}

proctype thread(byte me) {
    bool seen_owner, seen_queued, last;
    short seen_count;
    byte run_length;
end:
    do
    ::  if
        :: atomic {
                may_release(1);
                if :: run_length = 1 :: may_release(2) -> run_length = 2 fi;
                references = references - run_length
            };
            release(run_length)
        :: d_step { references && retains_left; borrowers++; retains_left-- };
            load(); raise(); borrowers--
        :: d_step { weak && retains_left; retains_left-- };
            retain_unless_dead()
        :: d_step { references && !weak; assert(!dead); has_side_record = true; weak = true }
        :: d_step { references && has_bias[me] && has_owner; borrowers++ };
            disown(); borrowers--
        :: me == 0 && remote_list == has_entry -> take_remote_list(empty_list)
        :: d_step { me == 0 && remote_list != closed; has_bias[0] = false }; /* owner_exit */
            take_remote_list(closed); owner_unref(objects)
        :: d_step { me == 1 && record_freed && !has_bias[1]; has_bias[1] = true } /* reuse */
        fi;
        d_step { /* forgetting keeps the search small */
            seen_owner = 0; seen_queued = 0; last = 0; seen_count = 0; run_length = 0
        }
    od
}

init {
    atomic { has_bias[0] = true; run thread(0); run thread(1); run thread(2) };
    timeout -> assert(dead && record_freed)
}
