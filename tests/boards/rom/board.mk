BOARD_DIRS += hal/boards/template
include hal/boards/template/board.mk
RUNS_IN_ROM := 1
