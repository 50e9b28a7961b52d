BOARD_DIRS += hal/boards/template
RUNS_IN_ROM := 1
include hal/boards/template/board.mk
