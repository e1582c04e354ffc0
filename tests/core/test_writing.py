import pytest

from wenheng import InputError
from wenheng.core.writing import check_output, writing


def test_a_failed_write_leaves_the_earlier_file_and_no_draft(tmp_path):
    def interrupted():
        with writing(path) as file:
            file.write("half")
            raise KeyboardInterrupt

    path = tmp_path / "out.txt"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out.txt", "earlier")]


def test_an_input_is_not_overwritten_under_another_name(tmp_path):
    (tmp_path / "in.txt").write_text("x")
    (tmp_path / "link.txt").symlink_to("in.txt")
    with pytest.raises(InputError, match="also uses it"):
        check_output(tmp_path / "link.txt", [tmp_path / "in.txt"])
    with pytest.raises(InputError, match="there is no folder"):
        check_output(tmp_path / "missing/out.txt")


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "out.txt"
    path.touch(0o600)
    with writing(path) as file:
        file.write("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
