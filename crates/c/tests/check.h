#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    if (!(condition)) fprintf(stderr, "line %d: %s\n%s\n", __LINE__, #condition, throng_error()), exit(1)
#define NEAR(a, b) (fabs((a) - (b)) < 1e-4)
