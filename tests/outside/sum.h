#ifndef SUM_H
#define SUM_H

/* The roots of the first `count` numbers, added up by so many threads. */
double sum_roots(const double *numbers, int count, int *threads);

#endif
