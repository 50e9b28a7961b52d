# The image of BOARD=rocket, but for its name and one constant, under the chip model.
HAS_RTL := 0
BOARD_DIRS += hal/boards/rocket
include hal/boards/rocket/board.mk
