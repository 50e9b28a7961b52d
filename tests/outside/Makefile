# A project that knows nothing of Antler, with the flags that such projects have.
CFLAGS = -std=c99 -pedantic -Wall -Wextra -Werror -O0 -mcmodel=medium -pthread -fPIC -MMD
LDFLAGS = -static -L.
LDLIBS = -lsum -lm -lrt -lpthread

main: main.o | libsum.a

libsum.a: sum.o
	$(AR) rcs $@ $^

sum.o: CFLAGS += -fopenmp
main: LDFLAGS += -fopenmp

-include main.d sum.d
