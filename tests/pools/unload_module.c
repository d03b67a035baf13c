/* Built as strict C11, to show that the public headers need no more. */
#include <arpool/arpool.h>
#include <arpool/plugin.h>

void run_one_and_leave_one(void (*cleanup)(void *)) {
    arpool_defer(NULL, cleanup);
    ARPOOL_SCOPE;
    arpool_defer(arpool_autorelease(NULL), cleanup);
}
