#pragma once

#include <stddef.h>
#include <stdint.h>

/* Reads the bytes as a file, then as the events of a well-sealed file. Aborts if either gives steps
 * that are unsafe to replay. The name is libFuzzer's. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
