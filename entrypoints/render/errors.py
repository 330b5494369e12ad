"""The JSON envelope of a failed command."""

from plugbay.domain.errors import PlugbayError


def error_json(error: PlugbayError, details: object = None) -> dict[str, object]:
    optional = {"cause": error.cause, "hint": error.hint, "details": details}
    present = {key: value for key, value in optional.items() if value is not None}
    return {"error": {"code": error.code, "message": error.message, **present}}
