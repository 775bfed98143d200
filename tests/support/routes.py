"""Finds every route of the application, and makes a plausible request for any of them."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from fastapi import params
from fastapi.routing import iter_route_contexts
from pydantic import TypeAdapter

# What may stand for a parameter or a field wherever it occurs. Ids come from the stocked library.
SAMPLES = {"word": "honey", "number": 1, "sitting": 1, "step": 1, "rest": "", "table": "rows"}
SAMPLES |= {"vocabulary": "headings"}
BY_TYPE = {"integer": 1, "number": 1, "boolean": True, "string": "text", "null": None}


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    query: dict  # each field's JSON schema, by its name
    form: dict
    json: dict | None

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def parameters(self):
        return re.findall(r"{(\w+)}", self.path)

    @property
    def fields(self):
        """Every input, with a sample of its type."""
        body = sample(self.json, {}) if self.json else {}
        own = {name: sample(schema, {}) for name, schema in (self.query | self.form).items()}
        return dict.fromkeys(self.parameters, 1) | own | (body if isinstance(body, dict) else {})

    def send(self, client, known, **changes):
        """Optional parts of a query are left out, unless they are among the `changes`."""
        values = SAMPLES | known | {"run": known["run_id"], "id": known["heading_id"]}
        if "/comparisons/" in self.path:
            values["number"] = known["comparison_id"]
        values |= changes
        path = self.path.format(**{key: quote(str(values[key]), "") for key in self.parameters})
        query = {
            name: sample(schema, values, name)
            for name, schema in self.query.items()
            if schema["needed"] or name in changes
        }
        form = {name: sample(schema, values, name) for name, schema in self.form.items()}
        body = {"json": sample(self.json, values)} if self.json else {"data": form or None}
        return client.request(self.method, path, params=query, follow_redirects=False, **body)


def all_routes(application):
    return [
        _described(method, context)
        for context in iter_route_contexts(application.routes)
        for method in sorted(context.methods or ["MOUNT"])
    ]


def _described(method, context):
    route = Route(method, context.path_format, {}, {}, None)
    json = None
    for dependant in _flattened(getattr(context, "dependant", None)):
        route.query.update({field.alias: _schema(field) for field in dependant.query_params})
        for field in dependant.body_params:
            if isinstance(field.field_info, params.Form):
                route.form[field.alias] = _schema(field)
            else:
                json = _schema(field)
    return Route(method, route.path, route.query, route.form, json)


def _flattened(dependant):
    if dependant:
        yield dependant
        for below in dependant.dependencies:
            yield from _flattened(below)


def _schema(field):
    schema = TypeAdapter(field.field_info.annotation).json_schema()
    return schema | {"needed": field.field_info.is_required()}


def sample(schema, values, name="", definitions=None):
    """A value that fits a JSON schema, taken from `values` wherever a name is known there."""
    definitions = schema.get("$defs", definitions)
    if "$ref" in schema:
        return sample(definitions[schema["$ref"].rpartition("/")[2]], values, name, definitions)
    if "anyOf" in schema:
        return sample(schema["anyOf"][0], values, name, definitions)
    if schema.get("type") == "array":
        return [sample(schema.get("items", {}), values, name, definitions)]
    for key in (name, f"{name}_id", f"{name.removesuffix('s')}_id"):
        if key in values:
            return str(values[key]) if schema.get("type") == "string" else values[key]
    if schema.get("type") == "object":
        fields = schema.get("properties", {}).items()
        return {key: sample(each, values, key, definitions) for key, each in fields}
    return schema["enum"][0] if "enum" in schema else BY_TYPE[schema.get("type", "string")]
