import pytest
from data_files import grid, write


@pytest.fixture
def file(tmp_path):
    """Writes bytes, rows, or rows in the short form `a,b|1,2`, and returns the path."""

    def make(content, name="ratings.csv", **options):
        path = tmp_path / name
        if isinstance(content, bytes):
            path.write_bytes(content)
            return path
        return write(path, grid(content) if isinstance(content, str) else content, **options)

    return make
