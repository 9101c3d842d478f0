"""The worst inputs known for lanewise's kernels, where there are too many to try them all.

They come from a search that kept perturbing the worst of some 10**7 inputs, which finds errors a
few hundredths of a ULP larger than a sample does. Integer operands are in decimal.
"""

HARDEST = {
    "float32": {
        "approx.powr": "0x1.0b71p+0 0x1.fa0382p+10",
        "atan2": "-0x1.792102p+114 0x1.872d44p+117",
        "atan2pi": "-0x1.fc84fep+93 0x1.6d5506p+96",
        "hypot": "0x1.fffc44p-127 0x1.5d2cp-135",
        "pow": "0x1.01efc2p+0 -0x1.6b022cp+13",
        "pown": "0x1.fc9f8ap-1 13233",
        "powr": "0x1.fcbc28p-1 0x1.aad8d8p+13",
        "rootn": "-0x1.3a936ap+126 -1",
    },
    "float64": {
        "acos": "-0x1.000000f3858aap-1",
        "acosh": "0x1.01c5b1db10348p+0",
        "acospi": "-0x1.000309b073acfp-1",
        "asin": "-0x1.000000cf4c0f5p-1",
        "asinh": "0x1.df7bbf203423ep-4",
        "asinpi": "0x1.79338fc6bea04p-1021",
        "atan": "0x1.ef654ba631903p-4",
        "atan2": "-0x1.5cf81be4d4ccfp+204 0x1.6869f0076f33dp+207",
        "atan2pi": "-0x1.fffffff1a0801p-1 0x1.71913d6d76dcap+2",
        "atanh": "0x1.66701627f02d4p-1",
        "atanpi": "0x1.619a5dfd4e93cp-3",
        "cbrt": "0x1.fffff5dc9ffd9p+14",
        "cos": "0x1.30bb2a0beee3p+6",
        "cosh": "-0x1.619f0ca7271ap+3",
        "cospi": "0x1.1ffffff061facp+1",
        "erf": "-0x1.c5bb14784e5b8p-19",
        "erfc": "0x1.a7b85e5abc64bp-1",
        "exp": "-0x1.624361716b796p+9",
        "exp10": "-0x1.33ad4364fac8ap+8",
        "exp2": "-0x1.ff0a410f92585p+9",
        "expm1": "0x1.8f9a6a251632p-2",
        "hypot": "-0x0.fffff555e6037p-1022 -0x0.001d3e2f9764ap-1022",
        "lgamma": "0x1.7fffffa2372b1p+0",
        "log": "0x1.1ff1f41682e1dp+0",
        "log10": "0x1.1ca3a11ddb5c7p+0",
        "log1p": "0x1.ff13f25d12859p-4",
        "log2": "0x1.1fc7664267d07p+0",
        "pow": "-0x1.04210841915adp+0 -0x1.59e4p+15",
        "pown": "0x1.22fb51cf038dep+1022 -1",
        "powr": "0x1.00000003b9125p+0 -0x1.7c9679ae87a17p+39",
        "rootn": "0x1.736008790cdfdp+1022 -1",
        "rsqrt": "0x1.1ad311d8041dap-48",
        "sin": "0x1.d0f4a9ca955cap+4",
        "sinh": "-0x1.3687a49d4e58ap-2",
        "sinpi": "-0x0.a2f9650d84697p-1022",
        "tan": "-0x1.f05f23bd0630ap+4",
        "tanh": "0x1.3687a9f17756fp-3",
        "tanpi": "-0x0.a2f976cdcfe1ap-1022",
        "tgamma": "-0x1.553c8b717042p+7",
    },
}
HARDEST["float64"] |= {
    "lgamma_r": HARDEST["float64"]["lgamma"],
    "sincos": HARDEST["float64"]["sin"],
}
