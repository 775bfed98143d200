"""Schemathesis sends each route good and bad requests, and holds the answers to the description."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


def test_every_answer_is_as_described(api, application, run):
    # Made-up names and numbers alone would never get past "not found".
    that_exist = {"collection": "default", "run": run.id}
    schema = schemathesis.openapi.from_dict(api.get("/api/openapi.json").json())
    schema.app = application
    operations = [found.ok() for found in schema.get_all_operations()]
    succeeded = set()
    for operation in sorted(operations, key=lambda each: each.method == "delete"):
        modes = [
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        ]

        @settings(max_examples=12, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(case=st.one_of(modes), is_made_up=st.sampled_from([False, False, False, True]))
        def check(case, is_made_up):
            if not is_made_up:
                case.path_parameters = {key: that_exist.get(key, 1) for key in case.path_parameters}
            answer = case.call(base_url="http://localhost", headers=dict(api.headers), timeout=300)
            case.validate_response(answer, checks=CHECKS)
            if answer.status_code < 300:
                succeeded.add(case.operation.label)

        check()
    assert len(succeeded) > 0.7 * len(operations)
