"""This package knows where outputs lie, what their manifests say and how they are published."""
