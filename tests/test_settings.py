"""Settings that are valid TOML, but not what their writer meant."""

import pytest

from riskscan.errors import RiskscanError
from riskscan.settings import Settings, parse_settings


def read(text, name=".riskscan.toml"):
    return Settings().updated(parse_settings(text.encode(), name), name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[riskscan]\nfail-on = 'high'", r"unknown setting 'riskscan'.* under \[tool.riskscan\]"),
        ("[tool.riskscn]\nfail-on = 'high'", r"unknown setting 'tool'.* under \[tool.riskscan\]"),
        ("fail-on = 'high'\n[tool.riskscan]\ntop = 3", "'fail-on' .* is outside"),
        ("[tool.riskscan]\ntop = 3\n[components]\nweb = 'web/'", "'components' .* is outside"),
        ("[components]\nweb = 'web/'\nFail_On = 'high'", "'Fail_On' .* move it above"),
        ("[tool.riskscan.components]\nexclude = ['old/']", "'exclude' .* move it above"),
        (r'fix-pattern = "\bfix\b"', "in single quotes"),
    ],
)
def test_a_setting_that_would_have_no_effect_is_refused(text, cause):
    with pytest.raises(RiskscanError, match=cause):
        read(text)


def test_what_only_looks_misplaced_is_taken():
    assert list(read("[components]\nmodel = 'm/'\ninclude = 'include/'").components) == ["model", "include"]
    assert read(r"fix-pattern = '\bfix\b'").fix_pattern == r"\bfix\b"
    assert read("[project]\nname = 'x'\n[tool.ruff]\n[tool.riskscan]\ntop = 3", "copy.toml").top == 3
    assert read("[project]\nname = 'riskscan'\n[tool.ruff]", "pyproject.toml") == Settings()
