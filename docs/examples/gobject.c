#include <arpool/foreign.h>

#include <glib-object.h>

#define g_object_autorelease(object) arpool_autorelease_foreign(object, g_object_unref)

static void say_finalized(void *unused, GObject *object) {
    (void)unused, (void)object;
    puts("finalized");
}

int main(void) {
    ARPOOL_SCOPE;
    GObject *object = g_object_autorelease(g_object_new(G_TYPE_OBJECT, NULL));
    g_object_weak_ref(object, say_finalized, NULL);
    printf("a %s, %zu pending\n", G_OBJECT_TYPE_NAME(object), arpool_pending());
}
