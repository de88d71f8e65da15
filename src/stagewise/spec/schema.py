"""The spec's JSON Schema, for editors and for the reference in the docs."""

from typing import Any, get_args

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import BeforeValidatorFunctionSchema

from stagewise.spec.base import OneOrMore, Settings


class _Generator(GenerateJsonSchema):
    def function_before_schema(self, schema: BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        described = super().function_before_schema(schema)
        takes_one = schema["function"]["function"] is get_args(OneOrMore)[1].func
        return {"anyOf": [described["items"], described]} if takes_one else described


def json_schema(model: type[Settings]) -> dict[str, Any]:
    schema = _as_typed(model.model_json_schema(schema_generator=_Generator))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _as_typed(schema: Any) -> Any:
    """Describes the YAML that people type: no nulls, and no titles made up from names."""
    if isinstance(schema, list):
        return [_as_typed(item) for item in schema if item != {"type": "null"}]
    if not isinstance(schema, dict):
        return schema
    return {
        key: _as_typed(value)
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str)) and value is not None
    }
