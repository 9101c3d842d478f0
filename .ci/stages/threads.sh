# The pool and the memory cache under ThreadSanitizer, and the pool's learning on simulated machines.
for part in pool memory sharing; do
  gcc -std=gnu11 -O1 -g -Wall -Wextra -Werror -fsanitize=thread -pthread -Icsrc \
    "tests/native/${part}_driver.c" csrc/runtime/{memory,pool,scratch,sharing,system}.c -lm -o "$WORK/$part"
  # The cache's timer is joined only when the next one starts.
  TSAN_OPTIONS=halt_on_error=1:report_thread_leaks=0 timeout 300 "$WORK/$part"
done
