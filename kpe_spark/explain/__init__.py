"""This package tells why a phrase of one document scored as it did, or is no result. Each method adds its own part."""
