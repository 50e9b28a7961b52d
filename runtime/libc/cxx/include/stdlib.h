#ifdef __cplusplus
#include <cstdlib>
using namespace ant__abs;
#else
#include_next <stdlib.h>
#endif
