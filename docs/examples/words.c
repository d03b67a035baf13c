/* A worker queue: each job's temporaries go when the job ends. */
#include <arpool/queue.h>

#include <ctype.h>

/* The caller never frees the result. */
static const char *shouted(const char *word) {
    char *copy = arpool_defer(strdup(word), free);
    for (char *letter = copy; letter && *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return copy ? copy : word;
}

static void shout(void *word) {
    printf("%s\n", shouted(word));
}

int main(int count, char **words) {
    arpool_queue *queue = arpool_queue_new(1);
    if (!queue) {
        perror("arpool_queue_new");
        return 1;
    }
    for (int i = 1; i < count; i++)
        arpool_queue_submit(queue, shout, words[i], NULL);
    arpool_queue_free(queue);
}
