#include "harness/trace/record/gaps.h"

#include "harness/process/descendants.h"
#include "harness/support/message.h"

static const char *const reasons[OBSTACLE_COUNT] = {
    [OBSTACLE_ENVIRONMENT] = "was started with a cleared environment. Keep LD_PRELOAD "
                             "and " SPOOL_VARIABLE ", or run poolbench inside that wrapper",
    [OBSTACLE_USER] = "ran as another user. Run poolbench as that user",
    [OBSTACLE_NO_RING] = "could not attach to the recording, which takes 64 processes at a time",
};

bool say_gaps(const spool_header *header) {
    g_autofree char *running = descendants_first_running();
    bool any = running;
    if (running)
        say("left out the rest of '%s', which is still running. Keep a daemon in the foreground to "
            "record it",
            running);
    for (obstacle each = 0; each < OBSTACLE_COUNT; each++) {
        if (header->obstacles[each].count <= 0 || !reasons[each])
            continue;
        say("left out '%.*s', which %s", SPOOL_NAME, header->obstacles[each].program,
            reasons[each]);
        any = true;
    }
    return any;
}

const char *explain_silence(const spool_header *header, bool saw_pools, bool has_gaps) {
    if (!header->recorder_loaded)
        return "never started the recorder. A static or set-user-ID program cannot be recorded";
    if (has_gaps)
        return "autoreleased nothing outside what was left out";
    if (header->obstacles[OBSTACLE_NOT_LOADED].count > 0)
        return "ran a program that never started the recorder. A static or set-user-ID program "
               "cannot be recorded";
    if (saw_pools)
        return "autoreleased no object into a pool";
    return "used neither NSAutoreleasePool nor the objc_autoreleasePool functions of a shared "
           "library. Pools that are inlined or linked statically cannot be seen";
}
