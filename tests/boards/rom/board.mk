BOARD_DIRS += hal/boards/template
RUNS_IN_ROM := 1
override BOARD_DIR := hal/boards/template
include hal/boards/template/board.mk
