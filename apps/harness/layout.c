/* Where an app's description has its fields, for a host that cannot boot the image to ask.
 * qemu/antler/job/catalogue.py knows this order. */
#include "apps/harness/harness.h"

const uint8_t harness_layout[] = {
    offsetof(ant_app_t, name),          offsetof(ant_app_t, microbenchmark),
    offsetof(ant_app_t, summary),       offsetof(ant_app_t, check_summary),
    offsetof(ant_app_t, input),         offsetof(ant_app_t, output),
    offsetof(ant_app_t, parameters),    sizeof(ant_parameter_t),
    offsetof(ant_parameter_t, name),    offsetof(ant_parameter_t, help),
    offsetof(ant_parameter_t, classes), offsetof(ant_parameter_t, choices),
};
