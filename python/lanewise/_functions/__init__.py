"""The declarations of the public functions: a record, a signature and a docstring each."""
