/* Antler's public interface. Each header opens with its rules of use.
 *
 * Running out of something returns an error; misuse stops the run with the hart and a backtrace.
 * Names that begin with ant__ or hal_, and the fields of the types here, are not public. */
#ifndef ANTLER_H
#define ANTLER_H

#ifdef __cplusplus
#ifndef _Noreturn
#define _Noreturn __attribute__((noreturn))
#endif
extern "C" {
#endif

#include <antler/atomic.h>
#include <antler/barrier.h>
#include <antler/chip.h>
#include <antler/collective.h>
#include <antler/debug.h>
#include <antler/dma.h>
#include <antler/fork.h>
#include <antler/hart_set.h>
#include <antler/heap.h>
#include <antler/irq.h>
#include <antler/lock.h>
#include <antler/mailbox.h>
#include <antler/mutex.h>
#include <antler/panic.h>
#include <antler/region.h>
#include <antler/signal.h>
#include <antler/spawn.h>
#include <antler/team.h>
#include <antler/thread.h>
#include <antler/timer.h>
#include <antler/variable.h>

#ifdef __cplusplus
}
#endif

#endif
