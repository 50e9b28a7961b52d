/* For defining a built-in function once for each type. */
#define BUILT_IN __attribute__((overloadable))

#define EACH_VECTOR(X, type) X(type##2) X(type##3) X(type##4) X(type##8) X(type##16)
#define EACH_WIDTH(X, type) X(type) EACH_VECTOR(X, type)

#define SIGNED_AND_NOT(X, type) EACH_WIDTH(X, type) EACH_WIDTH(X, u##type)
#define EACH_INTEGER(X)                                                                            \
    SIGNED_AND_NOT(X, char) SIGNED_AND_NOT(X, short) SIGNED_AND_NOT(X, int) SIGNED_AND_NOT(X, long)
#define EACH_REAL(X) EACH_WIDTH(X, float) EACH_WIDTH(X, double)
