make test PYTEST_ARGS=--quiet
make run
