"""Why a phrase of one document scored as it did, or is no result."""
