#pragma once

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                   \
  if (!(condition)) {                                                      \
    fprintf(stderr, "%s:%d: false: %s\n", __FILE__, __LINE__, #condition); \
    abort();                                                               \
  }
