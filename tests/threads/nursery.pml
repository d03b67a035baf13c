/* A model of one slab of impls/core/nursery: its word, its remote list and its depot listing.
 * Three threads allocate, free, adopt, collect, abandon, claim and return it, without end. Each
 * atomic instruction is one d_step. Memory is sequentially consistent: TSan checks orderings.
 *
 * Checked: the slab never has two owners; no place is handed out twice, or lost from the remote
 * list; no live object's page is returned; and whenever no thread is part-way through, an ownerless
 * slab is listed as what it is, is known to be empty if it is, and the depot's count is right.
 * Each FAULT_ macro seeds one mistake.
 */
#define THREADS 3
#define PLACES 3
#define WORTH_OWNING 2
#define NOBODY THREADS

mtype = { untouched, partial, vacant, returned, filled, owned }; /* empty and full are keywords */
#define NOT_LISTED owned

typedef Word { byte newest, oldest, length, adopt_at; mtype state = untouched };

Word remote;
byte link[PLACES], heap = NOBODY, used;
mtype listed_as = untouched;
short listed_count = 1;

/* The truth. */
#define FREE 0
#define LIVE 1
#define FREEING 2
#define REMOTE 3
byte place[PLACES], owner = NOBODY, live, busy;

#define unchanged (seen.newest == remote.newest && seen.oldest == remote.oldest && \
                   seen.length == remote.length && seen.adopt_at == remote.adopt_at && \
                   seen.state == remote.state)

inline set(word, to_state) {
    word.newest = 0; word.oldest = 0; word.length = 0;
    word.adopt_at = 0; word.state = to_state
}

inline load() {
    seen.newest = remote.newest; seen.oldest = remote.oldest; seen.length = remote.length;
    seen.adopt_at = remote.adopt_at; seen.state = remote.state
}

inline push(word) {
    word.oldest = (word.length -> word.oldest : object); word.newest = object; word.length++;
    place[object] = REMOTE; live--
}

inline become_owner() { assert(owner == NOBODY); owner = me; set(remote, owned) }

/* Follows the links, as allocation later will. */
inline splice() {
    d_step {
        assert(owner == me && used >= seen.length);
        used = used - seen.length;
        do
        :: seen.length ->
            object = seen.newest;
            assert(place[object] == REMOTE && (object == seen.oldest) == (seen.length == 1));
            place[object] = FREE; seen.newest = link[object]; link[object] = 0; seen.length--
        :: else -> break
        od;
        object = 0; set(seen, owned)
    }
}

inline list() { listed_as = wanted; listed_count++ }

inline unlist() {
    if
    :: listed_as == NOT_LISTED
    :: else -> listed_count--; listed_as = NOT_LISTED
    fi
}

inline collect() {
    if
    :: remote.length == 0
    :: else ->
#ifdef FAULT_collect_is_not_atomic
        d_step { load() }; d_step { set(remote, owned) };
#else
        d_step { load(); set(remote, owned) };
#endif
        splice()
    fi
}

#ifdef FAULT_abandon_ignores_remote_frees
#define may_abandon true
#else
#define may_abandon (remote.length == 0)
#endif

#ifdef FAULT_last_free_does_not_adopt
#define ADOPT_AT WORTH_OWNING
#else
#define ADOPT_AT (used < WORTH_OWNING -> used : WORTH_OWNING)
#endif

inline try_give() {
#ifndef FAULT_listed_after_abandoning
    if :: wanted != filled -> list() :: else fi;
#endif
    if
    :: d_step {
            may_abandon; assert(owner == me && remote.state == owned);
            set(remote, wanted); remote.adopt_at = ADOPT_AT; owner = NOBODY; given = true
        };
#ifdef FAULT_listed_after_abandoning
        if :: wanted != filled -> list() :: else fi
#endif
    :: !may_abandon -> unlist()
    fi
}

inline give() {
    do
    :: given -> break
    :: else ->
        collect();
        wanted = (used == 0 -> vacant : (used == PLACES -> filled : partial));
        try_give()
    od
}

inline free_remote() {
    d_step { load() };
    do
    :: link[object] = seen.newest;
        if
        :: d_step { unchanged && seen.length + 1 != seen.adopt_at; push(remote) }; break
        :: d_step { unchanged && seen.length + 1 == seen.adopt_at; push(seen); become_owner() };
            splice();
#ifndef FAULT_adopted_slab_stays_listed
            unlist();
#endif
            heap = me; break
        :: d_step { !unchanged; load() }
        fi
    od
}

#ifdef FAULT_claim_trusts_the_listing
#define may_claim true
#else
#define may_claim (remote.state == wanted)
#endif

/* By now the listing that led here may be stale. */
inline claim() {
    if
    :: !may_claim
    :: d_step { may_claim; load(); become_owner() };
        splice(); unlist();
        assert(wanted == partial && used < PLACES || used == 0 && live == 0);
        if
        :: heap = me
        :: wanted == vacant -> wanted = returned; try_give(); assert(given)
        fi
    fi
}

inline choose(kind) {
    if
    :: place[0] == kind -> object = 0
    :: place[1] == kind -> object = 1
    :: place[2] == kind -> object = 2
    fi
}

/* The places are all alike, so it is enough to allocate the first. */
#define first(kind) (place[0] == kind -> 0 : (place[1] == kind -> 1 : 2))
#define how_many(kind) ((place[0] == kind) + (place[1] == kind) + (place[2] == kind))

inline check_at_rest() {
    assert(heap == owner && (owner == NOBODY) == (remote.state != owned));
    assert(how_many(REMOTE) == remote.length && used == live + remote.length);
    assert(listed_as == (remote.state == filled -> NOT_LISTED : remote.state));
    assert(listed_count == (listed_as != NOT_LISTED));
    assert(owner != NOBODY || live || (remote.state != partial && remote.state != filled))
}

/* The third thread only frees, which keeps the search small. */
#define allocates (me < 2)

active [THREADS] proctype thread() {
    Word seen;
    byte me = _pid, object;
    mtype wanted;
    bool given;
    do
    ::  if
        :: atomic {
                allocates && heap == me && used < PLACES; busy++;
                assert(owner == me && how_many(FREE));
                object = first(FREE); place[object] = LIVE; used++; live++
            }
        :: atomic { how_many(LIVE); busy++; choose(LIVE); place[object] = FREEING };
            if
            :: d_step { heap == me; assert(owner == me); place[object] = FREE; used--; live-- }
            :: heap != me -> free_remote()
            fi
        :: d_step { heap == me; busy++ }; collect()
        :: d_step { heap == me; busy++; heap = NOBODY }; give()
        :: d_step { allocates && listed_as != NOT_LISTED; busy++; wanted = listed_as }; claim()
        fi;
        atomic { /* forgetting keeps the search small */
            set(seen, untouched); object = 0; wanted = 0; given = false;
            busy--;
            if :: busy == 0 -> check_at_rest() :: else fi
        }
    od
}
