#pragma once

#include <glib.h>
#include <stdint.h>

/* Reads the bytes as a file, as the events of a well-sealed file of each format, and as a program's
 * calls. Aborts if any gives steps that are unsafe to replay. The name is libFuzzer's. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The trace of a call for each byte, on so few threads and addresses that they often match. */
GBytes *trace_of_calls(const uint8_t *bytes, size_t size);
