/* Brings results of format 1 up to today's. */
#pragma once

#include "harness/results/row.h"

void format_1_upgrade_details(json_t *details);

/* `details` are upgraded already, or null. */
void format_1_upgrade_row(result_row *row, const json_t *details);
