#ifdef __cplusplus
#include <cmath>
using namespace ant__abs;
using namespace ant__math;
#else
#include_next <math.h>
#endif
