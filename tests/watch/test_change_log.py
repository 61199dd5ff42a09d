"""Changes reach the user's command, whatever has happened to the log's folder."""

import json

import pytest

from slopecast.watch.change_log import DELIVERED_FILE, LOG_FILE, ChangeLog


def check(folder, level, deliver=True):
    slope = {"slope": "cut", "level": level, "plan_level": None, "exit_code": min(level, 2)}
    log = ChangeLog(folder)
    log.append([slope | {"stations": [], "retired": []}], "2024-01-01")
    if deliver:
        log.deliver("cat >> taken", folder)
    return [json.loads(line)["level"] for line in (folder / "taken").read_text().splitlines()]


@pytest.mark.parametrize("earlier", [[0], [0, 1, 0]])
def test_an_alarm_is_delivered_after_the_log_was_moved_away(tmp_path, earlier):
    for level in earlier:
        check(tmp_path, level)
    (tmp_path / LOG_FILE).rename(tmp_path / "archive")
    assert check(tmp_path, 3) == [*earlier, 3]
    assert check(tmp_path, 3) == [*earlier, 3]


def test_an_alarm_is_delivered_from_a_new_log_that_grew_without_the_command(tmp_path):
    check(tmp_path, 0)
    check(tmp_path, 1)
    (tmp_path / LOG_FILE).rename(tmp_path / "archive")
    check(tmp_path, 1, deliver=False)
    check(tmp_path, 3, deliver=False)
    assert check(tmp_path, 3) == [0, 1, 3]


def test_an_alarm_is_delivered_after_the_count_was_damaged(tmp_path):
    check(tmp_path, 0)
    (tmp_path / DELIVERED_FILE).write_text("")
    assert check(tmp_path, 3) == [0, 3]
