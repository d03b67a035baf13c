/* A model of impls/core/biased.c, with its fast paths in detail/count.h, the sole-owner
 * shortcut and the weak load's retain. An owner and two other threads do anything to one object.
 * Each atomic instruction is one d_step. Memory is sequentially consistent: TSan checks orderings.
 *
 * Checked: nothing touches the object or the owner's record once freed; the object dies only with
 * no reference left; in the end both have been freed. Each FAULT_ macro seeds one mistake.
 */
#define THREADS 3

typedef Word { bool biased, queued, weak; short count }; /* while biased, less BIAS_ZERO */

Word refs;
short owner_count = 1;
mtype = { empty_list, has_entry, closed };
mtype remote_list = empty_list;
short objects = 1, objects_after_exit;
bool has_record[THREADS]; /* arpool_thread.owner has the address that the object was made with */
bool disowned, linked;    /* bias->owner is ARPOOL_NOBODY, or a link */

/* The truth. Any thread may release a reference, or borrow one for an operation. */
byte references = 1, borrowers, retains_left = 2;
bool dead, record_freed;

#define may_release(n) (references >= n + (borrowers > 0))
#define is_mine (seen.biased && has_record[me] && !disowned && !linked)
#define is_zero(word) (!word.biased && word.count == 0)
#define unchanged (seen.biased == refs.biased && seen.queued == refs.queued && \
                   seen.weak == refs.weak && seen.count == refs.count)

inline copy() {
    seen.biased = refs.biased; seen.queued = refs.queued;
    seen.weak = refs.weak; seen.count = refs.count
}

inline load() { d_step { assert(!dead); copy() } }

inline destroy() {
    d_step {
        assert(!dead && references == 0); dead = true;
        refs.biased = false; refs.count = 0
    }
}

inline destroy_if(last) { if :: last -> destroy() :: else fi }

inline owner_unref(units) {
    d_step { assert(!record_freed); objects_after_exit = objects_after_exit + units; record_freed = objects_after_exit == 0 }
}

/* `change` holds the count's part. Leaves the word afterwards in `seen`. */
inline apply(unqueue) {
    load();
    if
#ifdef FAULT_shortcut_ignores_weak
    :: seen.count + change == 0 && seen.queued == unqueue ->
#else
    :: seen.count + change == 0 && seen.queued == unqueue && !seen.weak ->
#endif
        seen.count = 0
    :: else -> d_step {
        assert(!dead);
        refs.biased = false; refs.queued = refs.queued && !unqueue;
        refs.count = refs.count + change;
        assert(refs.count >= 0); copy()
    }
    fi
}

inline merge_as_owner(n) {
    change = owner_count - n;
    apply(false);
#ifdef FAULT_queued_is_not_counted
    objects--;
#else
    objects = objects - !seen.queued;
#endif
    destroy_if(seen.count == 0)
}

inline finish_queued() {
    load();
    change = (seen.biased -> owner_count : 0) - 1;
    apply(true)
}

inline finish_orphan() {
#ifdef FAULT_record_freed_before_merge
    owner_unref(-1); finish_queued();
#else
    finish_queued(); owner_unref(-1);
#endif
    destroy_if(seen.count == 0)
}

inline enqueue() {
    was_disowned = disowned;
    if
    :: was_disowned -> finish_queued(); destroy_if(seen.count == 0)
    :: d_step { !was_disowned && remote_list == closed; assert(!record_freed) }; finish_orphan()
    :: d_step { !was_disowned && remote_list != closed; assert(!record_freed) };
        d_step { assert(!dead && !disowned); linked = true };
        if
        :: d_step { remote_list != closed; assert(!record_freed); remote_list = has_entry }
        :: d_step { remote_list == closed; assert(!record_freed) }; finish_orphan()
        fi
    fi
}

inline subtract(n) {
    d_step { assert(!dead); refs.count = refs.count - n; copy() };
    destroy_if(is_zero(seen))
}

inline drop_remote(n) {
    load();
    do
    :: !seen.biased || seen.queued -> subtract(n); break
    :: else ->
        if
        :: d_step { unchanged && seen.count >= n; assert(!dead); refs.count = refs.count - n };
            break
        :: d_step {
                unchanged && seen.count < n; assert(!dead);
                refs.count = refs.count - n + 1; refs.queued = true
            };
            enqueue(); break
        :: d_step { !unchanged; assert(!dead); copy() }
        fi
    od
}

inline release(n) {
    load();
    if
    :: is_mine ->
        if
        :: owner_count > n -> assert(me == 0); owner_count = owner_count - n
        :: else -> assert(me == 0); merge_as_owner(n)
        fi
    :: seen.biased && !is_mine ->
        was_disowned = disowned;
        load();
        if
        :: was_disowned && seen.biased && !seen.queued && !seen.weak && seen.count + 1 == n ->
            destroy()
        :: else -> drop_remote(n)
        fi
    :: !seen.biased -> subtract(n)
    :: !seen.biased && !seen.queued && !seen.weak && seen.count == n -> destroy() /* flat */
    fi
}

inline raise_as_owner() { d_step { assert(me == 0 && !dead); owner_count++; references++ } }

inline retain() {
    load();
    if
    :: is_mine -> raise_as_owner()
    :: else -> d_step { assert(!dead); refs.count++; references++ }
    fi
}

/* The side record keeps the word readable after death: see weak.pml. */
inline retain_unless_dead() {
    d_step { copy() };
    if
    :: is_mine -> raise_as_owner()
    :: else ->
        if
        :: is_zero(refs)
        :: d_step { !is_zero(refs); assert(!dead); refs.count++; references++ }
        fi
    fi
}

inline disown() {
    load();
    if
    :: is_mine ->
        assert(me == 0);
        if
#ifdef FAULT_disown_ignores_count
        :: !seen.queued -> disowned = true; objects--
#else
        :: owner_count == 1 && !seen.queued -> disowned = true; objects--
#endif
        :: else -> merge_as_owner(0)
        fi
    :: else
    fi
}

inline take_remote_list(replacement) {
    d_step { taken = remote_list == has_entry; remote_list = replacement };
    if :: taken -> objects--; finish_queued(); destroy_if(seen.count == 0) :: else fi
}

proctype thread(byte me) {
    Word seen;
    short change;
    byte run_length;
    bool taken, was_disowned;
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
            retain(); borrowers--
        :: d_step { refs.weak && retains_left; retains_left-- };
            retain_unless_dead()
        :: d_step { references && !refs.weak; assert(!dead); refs.weak = true }
        :: d_step { references && has_record[me] && refs.biased && !disowned; borrowers++ };
            disown(); borrowers--
        :: me == 0 && remote_list == has_entry -> take_remote_list(empty_list)
        :: d_step { me == 0 && remote_list != closed; has_record[0] = false }; /* owner_exit */
            take_remote_list(closed); owner_unref(objects)
        :: d_step { me == 1 && record_freed && !has_record[1]; has_record[1] = true } /* reuse */
        fi;
        atomic { /* forgetting keeps the search small */
            seen.biased = 0; seen.queued = 0; seen.weak = 0; seen.count = 0;
            change = 0; run_length = 0; taken = 0; was_disowned = 0
        }
    od
}

init {
    atomic {
        refs.biased = true; has_record[0] = true;
        run thread(0); run thread(1); run thread(2)
    };
    timeout -> assert(dead && record_freed)
}
