# ThreadSanitizer on the pool.
gcc -std=gnu11 -O1 -g -Wall -Wextra -Werror -fsanitize=thread -pthread -Icsrc \
  tests/native/pool_driver.c csrc/runtime/{pool,system}.c -lm -o "$WORK/pool_driver"
TSAN_OPTIONS=halt_on_error=1 timeout 300 "$WORK/pool_driver"
