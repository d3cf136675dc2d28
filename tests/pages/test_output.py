import os
import sys

from seekread_tui.cli import output


async def test_a_page_goes_to_a_file_in_one_write_so_that_commands_can_share_it(tmp_path, monkeypatch):
    sizes, write = [], os.write
    line = b"tide " * 50_000 + b"\n"
    with (tmp_path / "out").open("a") as file, monkeypatch.context() as patched:
        patched.setattr(sys, "stdout", file)
        patched.setattr(
            os, "write", lambda descriptor, data: sizes.append(len(data)) or write(descriptor, data)
        )
        await output.write(line)
    assert (sizes, (tmp_path / "out").read_bytes()) == ([len(line)], line)
