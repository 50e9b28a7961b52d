#include "conformance.h"

int main(void) {
    teams_of_threads();
    loops();
    tasks();
    cancellation();
    devices();
    puts("done");
}
