# GCC reads this when it links with -fopenmp.
*link_gomp: -lgomp
