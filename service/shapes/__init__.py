"""The typed JSON of the API, from which the OpenAPI description is made."""
