/* Prints a report's fields. */
#ifndef RUNTIME_REPORT_FORMAT_H
#define RUNTIME_REPORT_FORMAT_H

#include <antler/private/report.h>

/* Each takes a group. */
void ant__print_text(const struct ant__field *report);
void ant__print_csv(const struct ant__field *report);

#endif
