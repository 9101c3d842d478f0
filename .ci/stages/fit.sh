# The committed coefficients are what the fitting scripts give.
pip install --quiet --group fit --group lint
basename --suffix .py tools/fit/families/[a-z]*.py | xargs -P "$(nproc)" -n 1 python -m tools.fit --check
