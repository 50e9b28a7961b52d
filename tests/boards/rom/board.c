#include "hal/boards/template/board.c"
