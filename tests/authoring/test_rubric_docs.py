"""The published schema and reference page follow the definitions."""

import json

import jsonschema
import pytest
from support import ROOT

from grader.authoring import rubric_docs
from grader.authoring.archive import rubric_settings

SCHEMA = json.loads((ROOT / "docs/rubric.schema.json").read_text("utf-8"))


def test_they_are_current():
    mend = "Run: python -m grader.authoring.rubric_docs docs"
    assert json.loads(rubric_docs.json_schema()) == SCHEMA, mend
    assert (ROOT / "docs/rubric.md").read_text("utf-8") == rubric_docs.reference_page(), mend


def test_the_schema_takes_real_rubrics_and_refuses_a_misspelt_key(course, numerics):
    for each in (course, numerics):
        settings = json.loads(json.dumps(rubric_settings(each)))
        jsonschema.validate(settings, SCHEMA)
    settings["exercises"]["roots"]["parts"]["findRoot"]["forbids"] = []
    with pytest.raises(jsonschema.ValidationError, match="forbids"):
        jsonschema.validate(settings, SCHEMA)
