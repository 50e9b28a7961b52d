#include "conformance.h"

int mine = 7;

int main(void) {
    teams_of_threads();
    loops();
    tasks();
    cancellation();
    devices();
    puts("done");
}
