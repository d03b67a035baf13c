/* A libuv timer whose temporaries and changes are dealt with before each sleep. */
#include <arpool/transaction.h>
#include <arpool/uv.h>

static void announce(void *layer) {
    printf("drained at x = %g\n", arpool_layer_get(layer, ARPOOL_LAYER_X));
}

static void tick(uv_timer_t *timer) {
    arpool_layer *layer = timer->data;
    double x = arpool_layer_get(layer, ARPOOL_LAYER_X);
    arpool_layer_set(layer, ARPOOL_LAYER_X, x + 10);
    arpool_defer(layer, announce);
    printf("tick at x = %g\n", arpool_layer_get(layer, ARPOOL_LAYER_X));
    if (x == 10)
        uv_close((uv_handle_t *)timer, NULL);
}

int main(void) {
    uv_loop_t *loop = uv_default_loop();
    uv_timer_t timer;
    uv_timer_init(loop, &timer);
    timer.data = arpool_layer_new();
    uv_timer_start(&timer, tick, 0, 10);

    arpool_uv_run(loop, UV_RUN_DEFAULT);

    arpool_release(timer.data);
    return uv_loop_close(loop);
}
