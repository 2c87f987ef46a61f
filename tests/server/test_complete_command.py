import pytest

from limner.server.cli import main
from tests.engine.complete.typist import repeated, typing
from tests.support import write_files


@pytest.mark.parametrize(
    ("line", "place", "printed"),
    [
        ("System.out.", "3", "println(name.trim());"),
        ("System.out.flush();", "3:20", "println(name.trim());"),
        ("System.out.println();", "3:28", "name.trim()"),
    ],
)
def test_the_rest_of_the_line_is_printed(tmp_path, capsys, line, place, printed):
    write_files(tmp_path, {"Habit.java": repeated("System.out.println(name.trim());"), "Task.java": typing(line)})
    assert main(["complete", f"{tmp_path / 'Task.java'}:{place}"]) == 0
    out, err = capsys.readouterr()
    assert out == printed + "\n" and "limner setup" in err


def test_nothing_to_suggest_is_a_failure(tmp_path, capsys):
    write_files(tmp_path, {"Task.java": typing("// a comment")})
    assert main(["complete", f"{tmp_path / 'Task.java'}:3"]) == 1
    assert capsys.readouterr().out == ""
