# Python 3.14 without the GIL. It also gets a newer NumPy than Python 3.11 can have.
source .ci/common.sh

environment=$WORK/free_threaded
[ -d "$environment" ] ||
  micromamba create --quiet --yes -p "$environment" -c conda-forge python-freethreading=3.14 pip
export PATH=$environment/bin:$PATH
python -m pip install --quiet --group build gmpy2 ml_dtypes scipy pytest pytest-xdist

LANEWISE_BUILD_VARIANTS=avx2,neon build_into "$environment/lanewise"
export PYTHONPATH=$environment/lanewise
python -m pytest --quiet -p no:cacheprovider tests/runtime/test_concurrent_callers.py --longer=5
python -m pytest --quiet -p no:cacheprovider -n auto -k "not scalar" --longer=0.2 \
  tests/api/test_vocabulary.py tests/fusion/test_passes.py tests/runtime tests/patching
