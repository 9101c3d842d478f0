# The tests of other libraries' arrays and of generated kernels, on the oldest versions that
# pyproject.toml declares.
source .ci/common.sh

floors=$(python - <<'END'
import tomllib

with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
extras = project["optional-dependencies"]
with_floors = "arrow dask jit pandas polars xarray".split()
for group in [project["dependencies"], *map(extras.get, with_floors)]:
    for requirement in group:
        print(requirement.replace(">=", "==").replace("[array]", "[array,distributed]"))
END
)
mapfile -t floors <<<"$floors"

python -m venv --clear "$WORK/oldest"
"$WORK/oldest/bin/pip" install --quiet "${floors[@]}" \
  astropy ml_dtypes netCDF4 pint pytest scipy threadpoolctl
build_into "$WORK/oldest/lanewise"
PYTHONPATH=$WORK/oldest/lanewise "$WORK/oldest/bin/python" -m pytest --quiet \
  -p no:cacheprovider tests/interop tests/jit
