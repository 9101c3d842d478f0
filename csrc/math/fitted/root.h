// The output of `python -m tools.fit root`.
#pragma once

// 1 / sqrt(t) for t in [3/4, 27/32]. Error 2^-10.6.
static const float rsqrt_line[2] = {0x1.ae91dep+0f, -0x1.686c3ap-1f};
