"""The parts of `fuse` that need not be quick. lanewise._fuse has the lazy arrays."""
