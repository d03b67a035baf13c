#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

static inline void expect(bool holds, const char *claim, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: expected %s\n", file, line, claim);
    exit(1);
}
