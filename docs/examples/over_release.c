/* This program has a bug. Run it with ARPOOL_DEBUG=sites. */
#include <arpool/arpool.h>

static const arpool_class invoice_class = {.name = "invoice", .size = sizeof(arpool_object)};

static void *find_invoice(void) {
    return arpool_autorelease(arpool_new(&invoice_class));
}

int main(void) {
    ARPOOL_SCOPE;
    void *invoice = find_invoice();
    arpool_release(invoice); /* the pool's reference, not ours */
}
