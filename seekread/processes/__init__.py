"""Worker processes, and the frames in which they are spoken to: a length, then that many bytes."""

LENGTH_BYTES = 4
WRITE_BYTES = 1024**2
