/* What a whole program took. */
#ifndef RUNTIME_LIBC_SUMMARY_H
#define RUNTIME_LIBC_SUMMARY_H

/* Around the program. The second seizes the console, or another hart's line might be cut short. */
void ant__summary_begin(void);
void ant__summary_end(void);

#endif
