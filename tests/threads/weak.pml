/* A model of impls/core/weak.c and side_record.c. Three threads load and store one weak reference
 * while two objects die. Each atomic instruction is one d_step; memory is sequentially consistent.
 *
 * Checked: nothing touches a freed side record; no load revives a dead object; once the reference is
 * null, every side record has been freed. Each FAULT_ macro seeds one mistake.
 */
#define COUNTS_PER_REFERENCE 4 /* as in the code, one more than the most readers */

byte record = 1, readers; /* the reference's word. Record 0 is null. */
byte count[3] = 1;
short refcount[3] = 1;

byte references[3] = 1, borrowers[3], operations_left = 4;
bool dead[3], freed[3];

inline lighten(which, units) {
    d_step {
        assert(!freed[which]);
        refcount[which] = refcount[which] - (units);
        freed[which] = refcount[which] == 0;
        assert(!freed[which] || dead[which])
    }
}

inline end_reference(which, its_readers) {
    if
#ifdef FAULT_store_ignores_readers
    :: which -> lighten(which, COUNTS_PER_REFERENCE)
#else
    :: which -> lighten(which, COUNTS_PER_REFERENCE - its_readers)
#endif
    :: else
    fi
}

inline store() {
    if
    :: object -> lighten(object, -COUNTS_PER_REFERENCE)
    :: else
    fi;
    d_step { seen = record; seen_readers = readers; record = object; readers = 0 };
    end_reference(seen, seen_readers)
}

inline forget() {
    if
    :: d_step { record == seen && readers == seen_readers; record = 0; readers = 0 };
        end_reference(seen, seen_readers)
    :: record != seen || readers != seen_readers
    fi
}

/* The code may also give up after a failed compare and swap, having seen such a word earlier. */
inline remove_reader() {
    if
#ifdef FAULT_remove_reader_ignores_a_new_store
    :: d_step { record == seen; readers = (readers + 3) % COUNTS_PER_REFERENCE }
    :: record != seen -> lighten(seen, 1)
#else
    :: d_step { record == seen && readers; readers-- }
    :: record != seen || !readers -> lighten(seen, 1)
#endif
    fi
}

inline load() {
    d_step { seen = record; readers = readers + (record != 0); seen_readers = readers };
    if
    :: seen ->
        if
        :: d_step {
                count[seen]; assert(!freed[seen] && !dead[seen]);
                count[seen]++; references[seen]++
            }
        :: d_step { !count[seen]; assert(!freed[seen]) }; forget()
        fi;
        remove_reader()
    :: else
    fi
}

inline release() {
    d_step { assert(!freed[object]); count[object]--; dead[object] = count[object] == 0;
             seen = dead[object] };
    if :: seen -> lighten(object, 1) :: else fi
}

#define may_release(which) (references[which] > (borrowers[which] > 0))

proctype thread() {
    byte object, seen, seen_readers;
end:
    do
    ::  if
        :: d_step { operations_left; operations_left-- }; load()
        :: atomic {
                operations_left; operations_left--;
                if :: object = 0 :: references[1] -> object = 1 :: references[2] -> object = 2 fi;
                borrowers[object]++
            };
            store(); borrowers[object]--
        :: atomic {
                if :: may_release(1) -> object = 1 :: may_release(2) -> object = 2 fi;
                references[object]--
            };
            release()
        fi;
        d_step { object = 0; seen = 0; seen_readers = 0 } /* forgetting keeps the search small */
    od
}

init {
    byte object, seen, seen_readers;
    atomic { refcount[1] = 1 + COUNTS_PER_REFERENCE; run thread(); run thread(); run thread() };
    timeout -> store();
    assert(freed[1] && freed[2])
}
